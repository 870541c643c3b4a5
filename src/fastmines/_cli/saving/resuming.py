"""Which checkpoint belongs to a command line, and the command that goes on from it."""

import argparse
import os
import sys

from fastmines._cli.common.output import check_writable, quoted
from fastmines._cli.saving.checkpoints import (
    SUFFIX,
    Checkpoint,
    Facts,
    has_content,
    unfinished_layouts,
)
from fastmines._cli.saving.records import Recorder, check_name
from fastmines._core.deck import REPAIR, Deck
from fastmines.errors import WrongValue


def checkpoint_for(
    arguments: argparse.Namespace,
    noun: str,
    decks: list[Deck],
    names: list[str],
    recorder: Recorder | None,
) -> Checkpoint:
    deck, path, records = decks[0], arguments.checkpoint, arguments.records
    if path is not None:
        check_writable(path)
        others = filter(None, [records, arguments.plot])
        if path == "-" or os.path.realpath(path) in map(os.path.realpath, others):
            raise WrongValue("--checkpoint needs a file of its own")
    elif recorder and recorder.has_file:
        path = _beside(records)
    # Checkpoints store these names, and one with no path is named by their digest.
    options = {
        "the command": arguments.command,
        "the strategy": " ".join(names),
        "--rows": deck.spec.rows,
        "--cols": deck.spec.cols,
        "--mines": [one.spec.mines for one in decks],
        "--first-click": deck.first_click,
        "--start": list(deck.start),
        "--no-guess": deck.no_guess is True,
        "--repair": deck.no_guess == REPAIR,
        "--index": arguments.index,
        f"--{noun}": arguments.count,
        "--records": bool(records),
    }
    # With no records, the counts by 3BV are gathered only for a plot.
    return Checkpoint(path, deck.seed, options, {} if records else {"--plot": bool(recorder)})


def _beside(records: str) -> str:
    return (os.path.realpath(records) if os.path.islink(records) else records) + SUFFIX


def saved_progress(arguments: argparse.Namespace, checkpoint: Checkpoint) -> Facts | None:
    """What `--resume` goes on from. None if the run starts afresh, and loses nothing by that."""
    if arguments.resume and (progress := checkpoint.load(any_seed=arguments.seed is None)):
        return progress
    records = arguments.records
    if records:
        check_name(records)
    if not arguments.resume:
        _protect_unfinished_run(records, checkpoint)
    elif has_content(records):
        raise WrongValue(
            f"{records} cannot be resumed, as there is no {checkpoint.path} to tell "
            "which run wrote it: to replace it, leave out --resume"
        )
    else:
        print("Nothing to resume, so starting from the beginning.", file=sys.stderr)
    return None


def _protect_unfinished_run(records: str, checkpoint: Checkpoint) -> None:
    if checkpoint.is_temporary:  # nobody asked for that file, so it stands in nobody's way
        if done := unfinished_layouts(checkpoint.path):
            checkpoint.held_by_another = done
            print(
                f"Starting afresh. The same run once stopped after {done:,}, and --resume goes on "
                "from there until this one has come as far.",
                file=sys.stderr,
            )
        return
    checkpoint.claim()
    for path in [checkpoint.path, *([_beside(records)] if has_content(records) else [])]:
        are_records_deleted = path == _beside(records) and not has_content(records)
        if (done := unfinished_layouts(path)) and not are_records_deleted:
            raise WrongValue(
                f"{path} holds a run that stopped early, after {done:,}: to go on, give its "
                "command again with --resume; to start afresh, delete that file"
            )


def how_to_go_on(arguments: argparse.Namespace, checkpoint: Checkpoint) -> str:
    """The user's own words, with the seed if it was drawn."""
    words = [word for word in arguments.command_line if word != "--resume"]
    at = words.index("--") if "--" in words else len(words)
    if checkpoint.holds_this_run:
        words.insert(at, "--resume")
    if arguments.seed is None:
        words[at:at] = ["--seed", str(checkpoint.seed)]
    how = "To go on" if checkpoint.holds_this_run else "To start it again"
    return f"{how}, run:\n  {quoted(['fastmines', *words])}"

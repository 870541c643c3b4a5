"""Which checkpoint belongs to a command line, and the command that goes on from it."""

import argparse
import os
import sys
from contextlib import suppress

from fastmines._cli.common.output import check_writable, quoted
from fastmines._cli.saving import pointers
from fastmines._cli.saving.checkpoints import Checkpoint, Facts, has_content, unfinished_work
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
        path = pointers.usual_checkpoint(records)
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


def saved_progress(arguments: argparse.Namespace, checkpoint: Checkpoint) -> Facts | None:
    """What `--resume` goes on from. None if the run starts afresh, and loses nothing by that."""
    if arguments.resume and (progress := checkpoint.load(any_seed=arguments.seed is None)):
        return progress
    check_name(records := arguments.records)
    if not checkpoint.is_temporary:
        checkpoint.claim()
    if has_content(records):
        _refuse_if_unfinished(pointers.checkpoint_of(records))
    if arguments.resume:
        if has_content(records):
            raise WrongValue(
                f"{records} cannot be resumed, as there is no {checkpoint.path} to tell "
                "which run wrote it: to replace it, leave out --resume"
            )
        print("Nothing to resume, so starting from the beginning.", file=sys.stderr)
    elif checkpoint.is_temporary:
        _set_earlier_try_aside(checkpoint)
    elif arguments.checkpoint:
        _refuse_if_unfinished(checkpoint.path)
    return None


def _refuse_if_unfinished(path: str) -> None:
    if work := unfinished_work(path):
        done, noun = work
        raise WrongValue(
            f"{path} is the checkpoint of a run that stopped early, after {done:,} {noun}: to go "
            "on, add --resume to that run's command; to start afresh, delete that file"
        )


def _set_earlier_try_aside(checkpoint: Checkpoint) -> None:
    """Nobody asked for that file, so it stops no run: not if it is damaged, nor if it is in use."""
    with suppress(OSError, WrongValue):
        if work := unfinished_work(checkpoint.path):
            done, noun = work
            print(
                f"Starting afresh. To go on with the {done:,} {noun} of an earlier try instead, "
                f"stop this run and add --resume --checkpoint {checkpoint.set_aside(done)}",
                file=sys.stderr,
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

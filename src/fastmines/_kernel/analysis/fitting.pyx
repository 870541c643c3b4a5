"""For `tools/fit_deep.py` and the tests: `deep`'s shortlist before the networks have a say."""

from libc.math cimport INFINITY

from ..strategy.deep cimport FULL_REACH, Deep, Ranked, draw_up_shortlist, make_deep
from ..strategy.lookahead cimport SAFEST, Guess, Lookahead, guess_perfectly
from ..strategy.outlook cimport Outlook, find_outlook
from ..strategy.sight cimport Sight, look_at
from .analyst cimport Analyst, Question


cdef class Shortlister:
    """For one shape of board. It needs no file of weights."""

    cdef Analyst analyst
    cdef Deep deep

    def __cinit__(self, int rows, int cols):
        self.analyst = Analyst(rows, cols)
        make_deep(&self.deep, self.analyst.lookahead(), self.analyst.arena, &self.analyst.grid)

    def outlooks(self, view, mines, int length):
        """By cell: its score by lines of that length, their terms, and the bytes of its `Sight`.

        It is empty if the guess needs no score, or the lines run out of work.
        """
        cdef Question question = Question(self.analyst, view, mines)
        cdef Lookahead* lookahead = self.analyst.lookahead()
        cdef Guess guess = Guess(-1, SAFEST, 0)
        cdef Ranked ranked
        cdef Outlook further
        cdef Sight sight
        cdef dict found = {}
        question.examine(True)
        if not question.solver.census.exact:
            return {}
        question.check(guess_perfectly(lookahead, question.solver, FULL_REACH, &guess,
                                       question.stop))
        if guess.reason != SAFEST:
            return {}
        question.check(draw_up_shortlist(&self.deep, lookahead, question.solver))
        for ranked in self.deep.shortlist[:self.deep.count]:
            further = ranked.first
            if length > 1:
                question.check(find_outlook(&self.deep.lines, ranked.stake, length, -INFINITY,
                                            &further))
            if further.score == -INFINITY:
                return {}
            look_at(question.solver, ranked.stake.cell, &ranked.first, &further, &sight)
            found[divmod(ranked.stake.cell, question.grid.pitch)] = (
                further.score, further.terms, (<char*>&sight)[:sizeof(Sight)]
            )
        return found

"""Exact time: a calendar of fractions, and timers that can stand still."""

import heapq
from fractions import Fraction
from itertools import count

EDGE, WORK, PATIENCE, ARRIVAL, LOADING = range(5)  # the order within an instant


class Clock:
    def __init__(self):
        self.now = Fraction(0)
        self.calendar = []
        self.tickets = count()

    def ticket(self):
        """A number above all earlier ones, to tell which of two things happened first."""
        return next(self.tickets)

    def after(self, delay, phase, action):
        timer = Timer(self, delay, phase, action)
        timer.run(True)
        return timer

    def at(self, time, phase, action):
        return self.after(time - self.now, phase, action)

    def peek(self):
        """The running timer that is due first, if any."""
        while self.calendar and self.calendar[0][-2] != self.calendar[0][-1].ticket:
            heapq.heappop(self.calendar)
        return self.calendar[0][-1] if self.calendar else None

    def pending(self):
        return [timer for *_, ticket, timer in self.calendar if ticket == timer.ticket]


class Timer:
    def __init__(self, clock, duration, phase, action):
        self.clock, self.left, self.phase, self.action = clock, duration, phase, action
        self.due = self.ticket = None
        self.over, self.is_work = False, phase == WORK

    @property
    def running(self):
        return self.ticket is not None

    @property
    def due_now(self):
        return self.running and self.due == self.clock.now

    def run(self, wanted):
        """Start or pause. What is due in this instant can no longer be paused."""
        if wanted and not self.running and not self.over:
            self.due, self.ticket = self.clock.now + self.left, self.clock.ticket()
            heapq.heappush(self.clock.calendar, (self.due, self.phase, self.ticket, self))
        elif not wanted and self.running and not self.due_now:
            self.left, self.ticket = self.due - self.clock.now, None

    def cancel(self):
        self.ticket, self.over = None, True

    def fire(self):
        self.cancel()
        self.action()

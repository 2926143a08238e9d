import bisect
import math
import random
import weakref

import pytest

from qsim_core.calendar import Calendar

TIMES = {
    "spread": lambda rng: rng.uniform(-1e6, 1e6),
    "tied": lambda rng: rng.randrange(4),
    "extreme": lambda rng: rng.choice([-math.inf, -1e308, -0.0, 0.0, 5e-324, 1e308, math.inf]),
}


@pytest.mark.parametrize("times", TIMES)
def test_the_calendar_behaves_as_a_sorted_list(times):
    rng, calendar, pending = random.Random(1), Calendar(), []
    for item in range(20_000):
        push_share = 0.6 if item < 10_000 else 0.4
        if not pending or rng.random() < push_share:
            time, priority = TIMES[times](rng), rng.choice([-128, 0, 0, 1, 127])
            bisect.insort(pending, (time, priority, item, calendar.push(time, item, priority)))
        elif rng.random() < 0.3:
            *_, ticket = pending.pop(rng.randrange(len(pending)))
            assert calendar.cancel(ticket)
        else:
            time, _, first, _ = pending.pop(0)
            assert calendar.peek() == calendar.pop() == (time, first)
        assert len(calendar) == len(pending)


def test_a_spent_ticket_does_not_cancel_the_item_that_took_its_place():
    calendar = Calendar()
    spent = calendar.push(1, "first")
    calendar.pop()
    calendar.push(1, "second")
    assert not calendar.cancel(spent)
    assert calendar.pop() == (1, "second")


def test_a_cancelled_item_is_let_go_at_once():
    calendar, item = Calendar(), {"an object that can be weakly referenced"}
    ticket, reference = calendar.push(1e9, item), weakref.ref(item)
    del item
    assert reference() is not None
    calendar.cancel(ticket)
    assert reference() is None


@pytest.mark.parametrize("look", [Calendar.peek, Calendar.pop])
def test_an_empty_calendar_has_no_first_item(look):
    with pytest.raises(IndexError, match="empty"):
        look(Calendar())


@pytest.mark.parametrize(("time", "priority"), [(math.nan, 0), (1, 128), (1, -129)])
def test_an_item_that_cannot_be_ordered_is_refused(time, priority):
    calendar = Calendar()
    with pytest.raises(ValueError):
        calendar.push(time, None, priority)
    assert len(calendar) == 0

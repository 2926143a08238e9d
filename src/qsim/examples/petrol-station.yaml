# A car keeps its pump until the tank holds what it wants. A tanker is called when the tank runs
# low, and drivers who find a long line drive on.
name: Petrol station
description: How early must the tanker be called so that the pumps do not run dry?
time_unit: min

params: {capacity: 6000, call_at: 1500}

scenarios:
  call later: {call_at: 500}
  call earlier: {call_at: 3500}
  third pump: {pumps.capacity: 3}

variables: {tank: $capacity}

nodes:
  - {type: resource, name: pumps, capacity: 2}
  - type: source
    name: road
    arrival: {exp: 2.5}
    attrs: {litres: {uniform: [15, 55]}}
    to: {if: forecourt.waiting < 4, then: forecourt, else: drove on}
  - {type: seize, name: forecourt, needs: pumps, to: fuel}
  - {type: gate, name: fuel, open: tank >= litres, on_leave: tank -= litres, to: filling}
  - {type: delay, name: filling, time: "litres / 30 + tri(1, 2, 4)", to: served}
  - {type: sink, name: served}
  - {type: sink, name: drove on}
  - type: controller
    name: tanker
    when: tank < $call_at
    after: {uniform: [1 h, 3 h]}
    do: tank = $capacity

measures:
  all waiting: {of: job.waited, at: served, within: [5]}
  nearly dry: {level: tank < 55}

run: {until: 30 d, replications: 50}

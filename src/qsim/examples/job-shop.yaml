# The job shop of Law and Kelton, Simulation Modeling and Analysis, chapter 2, run for a year of
# eight-hour days. Three groups are loaded above 95%, so a run rightly warns of saturation.
name: Job shop
description: Three kinds of job cross five groups of machines, each by its own route.
time_unit: h

# Where does one more machine help most?
scenarios:
  add to group 1: {group 1.units: 4}
  add to group 2: {group 2.units: 3}
  add to group 4: {group 4.units: 4}

kinds:
  A:
    route:
      - {at: group 3, service: {erlang: {k: 2, mean: 0.5}}}
      - {at: group 1, service: {erlang: {k: 2, mean: 0.6}}}
      - {at: group 2, service: {erlang: {k: 2, mean: 0.85}}}
      - {at: group 5, service: {erlang: {k: 2, mean: 0.5}}}
      - out
  B:
    route:
      - {at: group 4, service: {erlang: {k: 2, mean: 1.1}}}
      - {at: group 1, service: {erlang: {k: 2, mean: 0.8}}}
      - {at: group 3, service: {erlang: {k: 2, mean: 0.75}}}
      - out
  C:
    route:
      - {at: group 2, service: {erlang: {k: 2, mean: 1.2}}}
      - {at: group 5, service: {erlang: {k: 2, mean: 0.25}}}
      - {at: group 1, service: {erlang: {k: 2, mean: 0.7}}}
      - {at: group 4, service: {erlang: {k: 2, mean: 0.9}}}
      - {at: group 3, service: {erlang: {k: 2, mean: 1.0}}}
      - out

nodes:
  - type: source
    name: orders
    arrival: {exp: 0.25}
    kind: {choice: {A: 0.3, B: 0.5, C: 0.2}}
    to: next
  - {type: server, name: group 1, units: 3, to: next}
  - {type: server, name: group 2, units: 2, to: next}
  - {type: server, name: group 3, units: 4, to: next}
  - {type: server, name: group 4, units: 3, to: next}
  - {type: server, name: group 5, units: 1, to: next}
  - {type: sink, name: out}

run: {until: 365 * 8, replications: 100}

# Barry Nelson's treatment centre, with the parameters that the package treat-sim 3.0 gives it.
# Time 0 is when the doors open. The centre cannot keep up, so a run rightly warns that many
# patients are still inside at the end of the day.
name: Treatment centre
description: One day at a walk-in centre, with a path for trauma and one for everybody else.
time_unit: min

scenarios:
  fourth examination room: {examination.units: 4}
  second treatment cubicle: {treatment.units: 2}

nodes:
  - type: source
    name: door
    rate:
      step: 1 h
      values: [2.366667, 2.8, 8.833333, 10.433333, 14.8, 26.266667, 31.4, 18.066667, 16.466667,
               12.033333, 11.6, 28.866667, 18.033333, 11.5, 5.3, 4.066667, 2.2, 2.1]
    per: 1 h
    kind: {choice: {trauma: 0.12, other: 0.88}}
    to: triage
  - type: server
    name: triage
    service: {exp: 3}
    to: {by: kind, map: {trauma: stabilisation, other: registration}}

  - {type: server, name: registration, service: {lognormal: [5, 2^0.5]}, to: examination}
  - type: server
    name: examination
    units: 3
    service: {normal: [16, 3^0.5]}
    to: [{to: treatment, p: 0.6}, {to: out, p: 0.4}]
  - {type: server, name: treatment, service: {lognormal: [13.3, 2^0.5]}, to: out}

  - {type: server, name: stabilisation, units: 2, service: {exp: 90}, to: trauma care}
  - {type: server, name: trauma care, service: {lognormal: [30, 2]}, to: out}

  - {type: sink, name: out}

run: {until: 19 h, replications: 1000}

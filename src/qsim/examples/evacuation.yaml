name: Evacuation
description: 900 people leave two floors by two stairs and two doors. `outside.last` is the time it takes.
time_unit: s

scenarios:
  wider side door: {side door.units: 2}
  quicker alarm: {reaction: 30}

params: {reaction: 60}                      # the mean time from the alarm to setting out

nodes:
  - type: burst
    name: upper floor
    count: 400
    at: {lognormal: [$reaction, $reaction / 2]}
    to: corridor
  - type: burst
    name: ground floor
    count: 500
    at: {lognormal: [$reaction, $reaction / 2]}
    to: hall
  - type: delay
    name: corridor
    time: {uniform: [10, 40]}
    to: {least: [main stair, {to: back stair, extra: 15}]}   # the back stair is a longer walk

  # A stair or door is a server: a unit is a lane, and its service the gap between two people.
  - {type: server, name: main stair, units: 2, service: {tri: [1, 1.3, 2.2]}, to: main flight}
  - {type: server, name: back stair, units: 1, service: {tri: [1, 1.3, 2.2]}, to: back flight}
  - {type: delay, name: main flight, time: {normal: [20, 3]}, to: hall}
  - {type: delay, name: back flight, time: {normal: [20, 3]}, to: side door}
  - type: delay
    name: hall
    time: {uniform: [5, 30]}
    to: {least: [main door, {to: side door, extra: 20}]}
  - {type: server, name: main door, units: 3, service: {tri: [0.9, 1.2, 1.8]}, to: outside}
  - {type: server, name: side door, units: 1, service: {tri: [0.9, 1.2, 1.8]}, to: outside}
  - {type: sink, name: outside}

run: {until: empty, replications: 200}

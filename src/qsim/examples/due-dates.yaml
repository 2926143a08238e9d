# A job shop in which each order is promised for four times its own work. Every machine picks its
# next job by the same rule, and each scenario tries another.
name: Due dates
description: Which dispatching rule keeps orders least late?
time_unit: h

params: {allowance: 4}

scenarios:
  first come:
    {saw.discipline: fifo, mill.discipline: fifo, drill.discipline: fifo}
  shortest step:
    saw.discipline: &shortest {lowest: job.work}
    mill.discipline: *shortest
    drill.discipline: *shortest
  earliest due date:
    saw.discipline: &earliest {lowest: due}
    mill.discipline: *earliest
    drill.discipline: *earliest
  least slack:
    saw.discipline: &slack {lowest: due - job.work_left}
    mill.discipline: *slack
    drill.discipline: *slack

kinds:
  bracket:
    route:
      - {at: saw, service: {exp: 0.6}}
      - {at: drill, service: {exp: 1.2}}
      - shipped
  shaft:
    route:
      - {at: saw, service: {exp: 1.2}}
      - {at: mill, service: {exp: 1.5}}
      - shipped
  housing:
    route:
      - {at: mill, service: {exp: 1.8}}
      - {at: drill, service: {exp: 1.6}}
      - {at: saw, service: {exp: 0.8}}
      - shipped

nodes:
  - type: source
    name: orders
    arrival: {exp: 1}
    kind: {choice: {bracket: 0.5, shaft: 0.35, housing: 0.15}}
    attrs: {due: now + $allowance * job.work_left}
    to: next
  # The critical ratio: the time left, for each hour of work left.
  - {type: server, name: saw, discipline: &ratio {lowest: (due - now) / job.work_left}, to: next}
  - {type: server, name: mill, discipline: *ratio, to: next}
  - {type: server, name: drill, discipline: *ratio, to: next}
  - {type: sink, name: shipped}

measures:
  late: {of: "max(0, now - due)", at: shipped, within: [0]}

run: {until: 10000, warmup: 500, replications: 50}

# The (s, S) inventory of Law, Simulation Modeling and Analysis, chapter 1. Once a month, stock
# below s is ordered up to S. Demand that cannot be met is owed, which makes the stock negative.
name: Inventory
description: Which reorder point and order-up-to level cost least a month?
time_unit: month

params: {s: 20, S: 60}

scenarios:
  small orders: {S: 40}
  large orders: {S: 100}
  order early: {s: 40}

variables: {stock: 60, spent: 0}

nodes:
  - type: source
    name: demand
    rate: 10
    attrs: {n: {empirical: [[1, 1], [2, 2], [3, 2], [4, 1]]}}
    to: sold
  - {type: sink, name: sold, on_enter: stock -= n}
  - {type: controller, name: review, every: 1, stop: 119, when: stock < $s, do: make(order)}
  - {type: source, name: order, attrs: {n: $S - stock}, to: lead}
  - {type: delay, name: lead, time: {uniform: [0.5, 1]}, on_enter: spent += 32 + 3 * n, to: shelf}
  - {type: sink, name: shelf, on_enter: stock += n}

measures:
  held: {level: "max(stock, 0)"}
  owed: {level: "max(-stock, 0)"}
  cost: {formula: spent.change / run.window + held.average + 5 * owed.average}

run: {until: 120, replications: 200}

// The diagram, with the jobs, units and levels of one instant on it.

const MOST_IN_LINE = 10;
const MOST_UNITS = 48;
const MOST_TRAVELLING = 150;
const UNLIMITED = 2 ** 53;
// The word for the visits that have ended well, and for those under way without a unit.
const ENDED = { source: "made", burst: "made", sink: "done" };
const INSIDE = { delay: "inside", conveyor: "on the belt" };

function draw(parent, tag, attributes, text) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text !== undefined) element.textContent = text;
  parent.append(element);
  return element;
}

// Touch an element only where it differs, since each change costs the browser a new layout.
function update(element, attributes, text) {
  element.shown ??= {};
  for (const [name, value] of Object.entries(attributes)) {
    if (element.shown[name] !== value) element.setAttribute(name, value);
    element.shown[name] = value;
  }
  if (text !== undefined && element.textContent !== text) element.textContent = text;
}

function shortened(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

class Stage {
  constructor(film, parent) {
    const { data } = film;
    this.film = film;
    this.colours = new Map(data.states);
    const svg = draw(parent, "svg", { viewBox: `0 0 ${data.width} ${data.height}`, role: "group" });
    svg.style.maxWidth = `${1.25 * data.width}px`;
    svg.style.minWidth = `${0.62 * data.width}px`;
    const tip = { id: "tip", viewBox: "0 0 8 8", refX: 8, refY: 4, orient: "auto" };
    const marker = draw(svg, "marker", { ...tip, markerWidth: 6, markerHeight: 6 });
    draw(marker, "path", { d: "M0 0L8 4L0 8z", fill: "#8793a1" });
    this.ways = new Map(data.links.map((link) => this.drawLink(svg, ...link)));
    this.boxes = data.nodes.map((node) => node.place && this.drawNode(svg, node));
    this.layer = draw(svg, "g", {});
    this.dots = [];
  }

  drawLink(svg, from, to, isFlow, points) {
    const d = `M${points[0]}C${points.slice(1).join(" ")}`;
    const look = isFlow ? { class: "link", "marker-end": "url(#tip)" } : { class: "link aside" };
    const path = draw(svg, "path", { d, ...look });
    const length = path.getTotalLength();
    const way = Array.from({ length: 33 }, (_, i) => path.getPointAtLength((length * i) / 32));
    return [`${from} ${to}`, way];
  }

  drawNode(svg, node) {
    const [width, height] = this.film.data.box;
    const [x, y] = [node.place[0] - width / 2, node.place[1] - height / 2];
    const group = draw(svg, "g", { transform: `translate(${x} ${y})`, "data-name": node.name });
    const isRound = node.type in ENDED;
    draw(group, "rect", { class: "box", width, height, rx: isRound ? 28 : 6 });
    draw(group, "title", {}, `${node.name} (${node.type})`);
    const middle = { x: width / 2 };
    draw(
      group,
      "text",
      { ...middle, class: "title", y: isRound ? 40 : 17 },
      shortened(node.label, 18),
    );
    const box = { group, x, y, width, isRound, units: [] };
    if (["conveyor", "resource", "delay"].includes(node.type)) {
      const bar = { x: 10, y: 27, width: width - 20, height: 16, rx: 3 };
      box.track = draw(group, "rect", { ...bar, class: "track" });
      box.level = draw(group, "rect", { ...bar, class: "level", width: 0 });
    }
    const lines = isRound ? [58, 71] : [75, 87];
    box.lines = lines.map((line) => draw(group, "text", { ...middle, class: "counts", y: line }));
    box.more = draw(group, "text", { class: "more", x: width - 6, y: 60 });
    return box;
  }

  // `glide` is how long a move along a link is shown for; in the model it takes no time.
  show(time, glide, chosen) {
    const { film } = this;
    Object.assign(this, { now: time, moment: film.moment(time), chosen, used: 0 });
    const { nodes, left } = film.stateAt(this.moment, film.moment(time - glide));
    this.boxes.forEach((box, index) => {
      if (box) this.showNode(box, index, nodes[index] ?? film.emptyNode(index));
    });
    for (const visit of left.slice(-MOST_TRAVELLING)) {
      const way = this.ways.get(`${film.node[visit]} ${this.drawnNode(visit, film.after)}`);
      if (way) this.along(way, visit, (time - film.time(film.exit[visit])) / glide, "passing");
    }
    for (const dot of this.dots.slice(this.used)) update(dot, { display: "none" });
  }

  // The next node before or after a visit that is in the picture.
  drawnNode(visit, steps) {
    let at = steps[visit];
    while (at >= 0 && !this.boxes[this.film.node[at]]) at = steps[at];
    return this.film.node[at];
  }

  showNode(box, index, state) {
    const node = this.film.data.nodes[index];
    const { waiting, working, blocked } = state;
    const inside = [...blocked, ...working];
    const line = box.isRound ? [] : waiting;
    if (node.units && !node.shares) this.showUnits(box, index, node, inside);
    else if (box.track) this.showTrack(box, index, inside);
    else this.showLine(box, inside, 35);
    if (node.type === "agv") for (const visit of working.slice(0, MOST_UNITS)) this.travel(visit);
    this.showLine(box, line, 56);
    const more = line.length - MOST_IN_LINE;
    update(box.more, {}, more > 0 ? `+${more.toLocaleString("en")}` : "");
    const isShut = this.film.track("gate", index, 0, this.moment).value === 0;
    update(box.group, { class: `node${box.isRound ? " round" : ""}${isShut ? " shut" : ""}` });
    const counts = this.counts(index, node, state, isShut);
    update(box.lines[0], {}, counts.slice(0, 2).join(" · "));
    update(box.lines[1], {}, counts.slice(2, 4).join(" · "));
  }

  counts(index, node, { waiting, working, blocked, ended }, isShut) {
    const level = (topic, which) => this.film.track(topic, index, which, this.moment);
    const say = (count, word) => `${count.toLocaleString("en")} ${word}`;
    const some = (count, word) => (count ? [say(count, word)] : []);
    if (node.type === "controller")
      return [say(node.firings + level("firing", 0).count, "actions")];
    if (node.type === "resource") {
      return [`${level("level", 1).value ?? 0} of ${level("level", 0).value ?? 0} in use`];
    }
    const present = waiting.length + working.length + blocked.length;
    const lost = ended.reduce((sum, count) => sum + count) - ended[0];
    const past = [say(ended[0], ENDED[node.type] ?? "passed"), ...some(lost, "left")];
    if (node.type in ENDED) return [past[0], ...some(present, "held"), ...some(lost, "lost")];
    if (node.type in INSIDE) {
      const inside = say(present - waiting.length, INSIDE[node.type]);
      return [inside, ...some(waiting.length, "waiting"), ...past];
    }
    if (node.units) {
      const busy = [say(waiting.length, "waiting"), say(working.length, "working")];
      return [...busy, ...some(blocked.length, "blocked"), ...past];
    }
    return [...(isShut ? ["shut"] : []), ...some(present, "waiting"), ...past];
  }

  showLine(box, visits, y) {
    visits.slice(0, MOST_IN_LINE).forEach((visit, place) => {
      this.dot(visit, box.x + 15 + 11.5 * place, box.y + y, 5.5);
    });
  }

  showUnits(box, index, node, visits) {
    const { film, moment } = this;
    const seen = visits.reduce((most, visit) => Math.max(most, film.unit[visit] + 1), 1);
    const count = Math.min(
      node.units > 0 ? node.units : Math.max(seen, box.units.length),
      MOST_UNITS,
    );
    const [pitch, across] = count <= 7 ? [21, 7] : count <= 22 ? [13, 11] : [9, 16];
    const left = (box.width - pitch * Math.min(count, across)) / 2;
    const corner = (unit) => [
      left + pitch * (unit % across),
      23 + pitch * Math.floor(unit / across),
    ];
    const onDuty = film.track("level", index, 0, moment).value ?? UNLIMITED;
    const states = Array.from({ length: count }, (_, unit) => this.unitState(index, unit));
    let spare = onDuty - new Set(visits.map((visit) => film.unit[visit])).size;
    states.forEach((state, unit) => {
      const shown = state === "idle" && spare-- <= 0 && onDuty < count ? "off duty" : state;
      const [x, y] = corner(unit);
      box.units[unit] ??= draw(box.group, "rect", { class: "unit", rx: 2 });
      const size = { width: pitch - 1.5, height: pitch - 1.5 };
      update(box.units[unit], {
        x,
        y,
        ...size,
        fill: this.colours.get(shown),
        "data-state": shown,
      });
    });
    const taken = new Set();
    for (const visit of visits) {
      const unit = film.unit[visit];
      if (unit < 0 || unit >= count || taken.has(unit)) continue;
      const [x, y] = corner(unit).map((edge) => edge + pitch / 2 - 0.75);
      taken.add(unit);
      this.dot(visit, box.x + x, box.y + y, 0.3 * pitch);
    }
  }

  unitState(index, unit) {
    const { film, moment } = this;
    const state = film.data.activities[film.track("unit", index, unit, moment).value ?? 0];
    const setupEnds = film.track("setup", index, unit, moment).value;
    return state === "working" && setupEnds > this.now ? "setting up" : state;
  }

  showTrack(box, index, visits) {
    const { film, moment } = this;
    const level = (which) => film.track("level", index, which, moment).value;
    const share = Math.min(level(1) / level(0), 1) || 0;
    update(box.level, { width: share * (box.width - 20) });
    const state = this.unitState(index, 0);
    const isStopped = !["idle", "working", "blocked"].includes(state);
    update(box.track, { style: isStopped ? `fill: ${this.colours.get(state)}` : "" });
    for (const visit of visits.slice(0, MOST_UNITS)) {
      this.dot(visit, box.x + 17 + (box.width - 34) * this.progress(visit), box.y + 35, 5.5);
      if (film.data.nodes[index].type === "conveyor") this.travel(visit);
    }
  }

  // The share of its ride or its time that a job has behind it, as if it moved at an even pace.
  progress(visit) {
    const { film } = this;
    const from = film.time(film.start[visit] === NEVER ? film.entry[visit] : film.start[visit]);
    const to = Math.min(film.time(film.end[visit]), film.time(film.exit[visit]), film.data.end);
    return to > from ? Math.min(Math.max((this.now - from) / (to - from), 0), 1) : 1;
  }

  // A job on a vehicle or a belt is also shown on the link that its trip stands for.
  travel(visit) {
    const { before, after } = this.film;
    const way = this.ways.get(`${this.drawnNode(visit, before)} ${this.drawnNode(visit, after)}`);
    if (way) this.along(way, visit, this.progress(visit), "riding");
  }

  along(way, visit, share, manner) {
    const at = Math.min(share * (way.length - 1), way.length - 1.001);
    const [from, to, part] = [way[Math.floor(at)], way[Math.floor(at) + 1], at % 1];
    this.dot(visit, from.x + part * (to.x - from.x), from.y + part * (to.y - from.y), 6, manner);
  }

  dot(visit, x, y, r, manner = "") {
    const job = this.film.job[visit];
    this.dots[this.used] ??= draw(this.layer, "circle", {});
    update(this.dots[this.used++], {
      cx: x.toFixed(1),
      cy: y.toFixed(1),
      r,
      fill: this.film.data.kinds[this.film.kind[visit]][1],
      class: `job ${manner}${job === this.chosen ? " chosen" : ""}`,
      "data-job": job,
      display: "inline",
    });
  }
}

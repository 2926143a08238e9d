// The words beside the diagram: the clock, the key, the variables and the chosen job.

const MOST_KINDS = 16;
const MOST_HISTORY = 200;

function add(parent, tag, text = "", className = "") {
  const element = Object.assign(document.createElement(tag), { textContent: text, className });
  parent.append(element);
  return element;
}

function addEntry(list, name, value) {
  const entry = add(list, "div");
  add(entry, "dt", name);
  return add(entry, "dd", value);
}

class Panels {
  constructor(film) {
    const { data } = film;
    this.film = film;
    this.details = document.getElementById("details");
    const key = document.getElementById("key");
    const hasUnits = data.nodes.some((node) => node.units);
    const hasJobs = film.job.length > 0;
    for (const [entries, className] of [
      [hasJobs ? data.kinds.slice(0, MOST_KINDS) : [], "kind"],
      [hasUnits ? data.states : [], "state"],
    ]) {
      for (const [name, colour] of entries) {
        const item = add(key, "li", "", className);
        add(item, "span").style.background = colour;
        item.append(name);
      }
    }
    const variables = document.getElementById("variables");
    const list = add(variables, "dl");
    variables.hidden = !data.variables.length;
    this.values = data.variables.map(([, name]) => addEntry(list, name, ""));
  }

  // By the clock if the model has one, and otherwise in its own unit.
  face(time) {
    const { clock, start, end, unit } = this.film.data;
    if (!clock) {
      const gap = (end - start || 1) / this.film.times.length;
      const digits = Math.min(Math.max(1 - Math.floor(Math.log10(gap)), 0), 12);
      return `${time.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits })} ${unit}`.trim();
    }
    const seconds = Math.floor(clock[0] + time * clock[1] + 1e-6);
    const day = seconds >= 86400 ? `day ${Math.floor(seconds / 86400) + 1}, ` : "";
    const two = (count) => String(Math.floor(count) % 60).padStart(2, "0");
    return `${day}${Math.floor(seconds / 3600) % 24}:${two(seconds / 60)}:${two(seconds)}`;
  }

  show(time, chosen) {
    const { film } = this;
    const moment = film.moment(time);
    update(document.getElementById("clock"), {}, this.face(time));
    film.data.variables.forEach(([cell, , first], index) => {
      const value = film.track("store", -1, cell, moment).value;
      update(this.values[index], {}, film.text(value ?? Number(first.replace("inf", "Infinity"))));
    });
    this.details.hidden = chosen === null;
    if (chosen !== null && this.told !== `${chosen} ${moment}`) this.showJob(chosen, moment);
    this.told = `${chosen} ${moment}`;
  }

  showJob(job, moment) {
    const { film, details } = this;
    const { data } = film;
    const visits = film.history(job);
    details.replaceChildren();
    add(details, "h2", `Job ${job}`);
    if (!visits.length) {
      add(details, "p", "No job has this number in this window of the run.");
      return;
    }
    const latest = Math.max(
      visits.findLastIndex((visit) => film.entry[visit] <= moment),
      0,
    );
    const list = add(details, "dl");
    const names = new Map(data.attributes);
    addEntry(list, "kind", data.kinds[film.kind[visits[latest]]][0]);
    for (const [slot, value] of film.attributes(job, moment)) {
      if (names.has(slot) && (slot >= 0 || value))
        addEntry(list, names.get(slot), film.text(value));
    }
    const table = add(details, "table");
    const header = add(table, "tr");
    for (const title of ["node", "enters", "starts", "is done", "leaves", ""])
      add(header, "th", title);
    const first = Math.max(latest - MOST_HISTORY / 2, 0);
    for (const visit of visits.slice(first, first + MOST_HISTORY)) {
      const stage = film.entry[visit] > moment ? "later" : film.exit[visit] > moment ? "now" : "";
      const row = add(table, "tr", "", stage);
      add(row, "td", data.nodes[film.node[visit]].label);
      for (const column of [film.entry, film.start, film.end, film.exit]) {
        add(row, "td", column[visit] === NEVER ? "" : this.face(film.time(column[visit])));
      }
      add(row, "td", film.outcome[visit] ? data.outcomes[film.outcome[visit]] : "");
    }
  }
}

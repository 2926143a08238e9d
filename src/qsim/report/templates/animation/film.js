// The recorded run, and what it holds at any instant. A "moment" is a place among all its times.

const NEVER = 2 ** 32 - 1;
const ARRAYS = { f8: Float64Array, u4: Uint32Array, i4: Int32Array };

async function unpack(data) {
  const text = atob(data.packed);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const columns = {};
  let read = 0;
  for (const [name, type, count] of data.columns) {
    columns[name] = new ARRAYS[type](count);
    const bytes = new Uint8Array(columns[name].buffer);
    const width = ARRAYS[type].BYTES_PER_ELEMENT;
    for (let plane = 0; plane < width; plane++) {
      for (let i = 0; i < count; i++) bytes[i * width + plane] = planes[read++];
    }
  }
  return columns;
}

// How many of the rising numbers are at or below a value.
function countUpTo(numbers, value) {
  let low = 0;
  let high = numbers.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numbers[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

class Film {
  static async of(data) {
    return new Film(data, await unpack(data));
  }

  constructor(data, columns) {
    Object.assign(this, columns);
    this.data = data;
    this.labels = new Map(data.labels);
    this.linkVisits();
    this.gatherTracks();
  }

  // Chain the visits of each job, in the order in which it made them.
  linkVisits() {
    const { entry, exit, job } = this;
    const order = Uint32Array.from(job.keys());
    order.sort((a, b) => entry[a] - entry[b] || exit[a] - exit[b] || a - b);
    this.before = new Int32Array(job.length).fill(-1);
    this.after = new Int32Array(job.length).fill(-1);
    this.order = order;
    this.lastVisit = new Map();
    for (const visit of order) {
      const last = this.lastVisit.get(job[visit]);
      if (last !== undefined) [this.before[visit], this.after[last]] = [last, visit];
      this.lastVisit.set(job[visit], visit);
    }
  }

  gatherTracks() {
    this.tracks = new Map();
    for (let i = 0; i < this.changed.length; i++) {
      const topic = this.data.topics[this.change_topic[i]];
      const key = `${topic} ${this.change_node[i]} ${this.change_index[i]}`;
      if (!this.tracks.has(key)) this.tracks.set(key, { moments: [], values: [] });
      this.tracks.get(key).moments.push(this.changed[i]);
      this.tracks.get(key).values.push(this.change_value[i]);
    }
  }

  moment(time) {
    return countUpTo(this.times, time) - 1;
  }

  time(moment) {
    return moment === NEVER ? Number.POSITIVE_INFINITY : this.times[moment];
  }

  // How often a unit, level or variable has changed by a moment, and what it then is.
  track(topic, node, index, moment) {
    const track = this.tracks.get(`${topic} ${node} ${index}`);
    const count = track ? countUpTo(track.moments, moment) : 0;
    return { count, value: count ? track.values[count - 1] : undefined };
  }

  // For each node: its visits by phase, and how many have ended in each way. Also the visits that
  // have ended since an earlier moment.
  stateAt(moment, since) {
    const { entry, start, end, exit } = this;
    const nodes = [];
    const left = [];
    for (const visit of this.order) {
      if (entry[visit] > moment) break;
      nodes[this.node[visit]] ??= this.emptyNode(this.node[visit]);
      const node = nodes[this.node[visit]];
      if (exit[visit] <= moment) {
        node.ended[this.outcome[visit]]++;
        if (exit[visit] > since) left.push(visit);
      } else if (start[visit] > moment) node.waiting.push(visit);
      else if (end[visit] > moment) node.working.push(visit);
      else node.blocked.push(visit);
    }
    return { nodes, left };
  }

  emptyNode(index) {
    return { waiting: [], working: [], blocked: [], ended: [...this.data.nodes[index].passed] };
  }

  history(job) {
    const visits = [];
    for (let at = this.lastVisit.get(job) ?? -1; at >= 0; at = this.before[at]) visits.push(at);
    return visits.reverse();
  }

  // A job's attributes by slot. One that was given before the window is known from its next step.
  attributes(job, moment) {
    const found = new Map();
    const [first] = this.history(job);
    const isOld = this.time(this.entry[first]) < this.data.start;
    for (let i = countUpTo(this.owner, job - 1); this.owner[i] === job; i++) {
      if (this.given[i] <= moment || (isOld && !found.has(this.slot[i]))) {
        found.set(this.slot[i], this.held[i]);
      }
    }
    return found;
  }

  text(value) {
    return this.labels.get(value) ?? String(Number(value.toPrecision(7)));
  }
}

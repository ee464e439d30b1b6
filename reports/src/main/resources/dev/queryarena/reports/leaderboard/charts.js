// Line and scatter charts in SVG.

const SERIES_COLOURS = 8;
const DASHES = ['none', '6 3', '2 3'];
const MARGIN = {left: 62, right: 24, top: 10, bottom: 42};

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const seriesStroke = index => ({
  stroke: `var(--series-${index % SERIES_COLOURS})`,
  'stroke-dasharray': DASHES[Math.floor(index / SERIES_COLOURS) % DASHES.length],
  'stroke-width': 2,
});

function tickText(value) {
  if (Math.abs(value) >= 1e12) return value.toExponential(0).replace('+', '');
  return value.toLocaleString('en-US', {notation: 'compact', maximumSignificantDigits: 3});
}

function linearTicks(low, high, minStep) {
  const rough = (high - low || Math.abs(high) || 1) / 5;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(minStep, unit * [1, 2, 5, 10].find(factor => factor * unit >= rough));
  const first = Math.floor(low / step + 1e-9);
  const last = Math.max(first + 1, Math.ceil(high / step - 1e-9));
  return Array.from({length: last - first + 1}, (_, i) => (first + i) * step);
}

// Maps values to the pixels from start to end.
function axis(values, {log = false, whole = false, from}, start, end) {
  const transform = log ? Math.log10 : value => value;
  const low = values.reduce((a, b) => Math.min(a, b), from ?? Infinity);
  const high = values.reduce((a, b) => Math.max(a, b), -Infinity);
  const steps = linearTicks(transform(low), transform(high), log || whole ? 1 : 0);
  return {
    ticks: steps.map(step => (log ? 10 ** step : step)),
    at: value => start + ((end - start) * (transform(value) - steps[0])) / (steps.at(-1) - steps[0]),
  };
}

function legend(entries) {
  return el('div', {class: 'legend'}, entries.map(([name, stroke]) =>
    el('span', {}, svg('svg', {}, svg('line', {x1: 0, x2: 22, y1: 4, y2: 4, ...stroke})), name)));
}

function gridLines(xs, ys, {x, y}, width, height) {
  const bottom = height - MARGIN.bottom;
  return [
    ys.ticks.map(tick => [
      svg('line', {class: 'grid', x1: MARGIN.left, x2: width - MARGIN.right, y1: ys.at(tick), y2: ys.at(tick)}),
      svg('text', {x: MARGIN.left - 6, y: ys.at(tick) + 4, 'text-anchor': 'end'}, (y.text ?? tickText)(tick)),
    ]),
    xs.ticks.map(tick =>
      svg('text', {x: xs.at(tick), y: bottom + 17, 'text-anchor': 'middle'}, (x.text ?? tickText)(tick))),
    svg('text', {x: (MARGIN.left + width - MARGIN.right) / 2, y: height - 6, 'text-anchor': 'middle'}, x.label),
    svg('text', {transform: `translate(12 ${bottom / 2}) rotate(-90)`, 'text-anchor': 'middle'}, y.label),
  ];
}

// A series is {name, points: [{x, y, label, open?}]}; an axis is {label, log?, whole?, from?, text?}.
function chart({title, x, y, series, lines = true, diagonal = false, width: widest = 540}) {
  const width = Math.min(widest, document.documentElement.clientWidth - 32);
  const height = 290;
  const drawable = point => Number.isFinite(point.y) && (!y.log || point.y > 0) && (!x.log || point.x > 0);
  const points = series.flatMap(one => one.points.filter(drawable));
  if (points.length === 0) return null;
  const values = side => points.flatMap(point => (diagonal ? [point.x, point.y] : [point[side]]));
  const xs = axis(values('x'), x, MARGIN.left, width - MARGIN.right);
  const ys = axis(values('y'), y, height - MARGIN.bottom, MARGIN.top);
  const marks = series.map((one, index) => {
    const stroke = seriesStroke(index);
    const own = one.points.filter(drawable);
    return [
      lines && svg('polyline', {fill: 'none', ...stroke, points: own.map(p => `${xs.at(p.x)},${ys.at(p.y)}`).join(' ')}),
      own.map(p => svg('circle', {cx: xs.at(p.x), cy: ys.at(p.y), r: lines ? 2.5 : 3.5, fill: stroke.stroke, opacity: 0.75,
        ...(p.open && {onclick: p.open, cursor: 'pointer', stroke: 'transparent', 'stroke-width': 6})},
        svg('title', {}, `${one.name}: ${(y.text ?? rounded)(p.y)} (${p.label})`))),
    ];
  });
  return el('figure', {},
    el('h3', {}, title),
    svg('svg', {viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': title},
      gridLines(xs, ys, {x, y}, width, height),
      diagonal && svg('line', {x1: MARGIN.left, y1: height - MARGIN.bottom, x2: width - MARGIN.right, y2: MARGIN.top, stroke: 'gray'}),
      marks),
    legend(series.map((one, index) => [one.name, seriesStroke(index)])));
}

function drawCurves(root, data) {
  show(root, data.curves.map(curve => chart({
    title: curve.title,
    x: {label: curve.x_label, whole: curve.series.every(one => one.points.every(point => Number.isInteger(point.x)))},
    y: {label: curve.y_label, log: curve.log_y},
    series: curve.series,
  })));
}

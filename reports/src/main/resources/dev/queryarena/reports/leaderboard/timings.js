// The JMH results: a table for each suite, with a column for each engine.

const subjectOf = ({timing}) => (timing.variant ? `${timing.name} (${timing.variant})` : timing.name);

function timingText(estimate) {
  if (!estimate) return '–';
  const {timing, value, interval} = estimate;
  if (value == null) return el('span', {class: 'verdict', style: '--colour: var(--invalid)'}, timing.status);
  return [
    `${rounded(value)} ${timing.unit.replace('/op', '')}`,
    el('small', {}, interval ? `${rounded(interval.low)}–${rounded(interval.high)}` : 'no interval'),
  ];
}

function timingTable(estimates) {
  const engines = distinct(estimates, row => row.timing.engine);
  const on = (group, engine) => group.find(row => row.timing.engine === engine);
  const ratio = (group, engine) => on(group, engine)?.value / on(group, engines[0])?.value;
  const latencies = estimates.every(row => row.timing.sql);
  return table([
    {title: latencies ? 'Query' : 'Benchmark', value: group => subjectOf(group[0]), style: 'prose', open: showTimings},
    ...engines.map(engine => ({
      title: engineName(engine) || 'Mean',
      value: group => on(group, engine)?.value,
      showsNull: true,
      text: (_, group) => timingText(on(group, engine)),
      style: 'number',
      open: showTimings,
    })),
    ...engines.slice(1).filter(() => latencies).map(engine => ({
      title: `${engineName(engine)} over ${engineName(engines[0])}`,
      value: group => (ratio(group, engine) > 0 && ratio(group, engine) < Infinity ? ratio(group, engine) : null),
      text: times,
      style: 'number heat optional',
      heat: value => `--shade: var(--series-${value < 1 ? 1 : 0}); --heat: ${Math.min(1, Math.abs(Math.log10(value)) / 2)}`,
    })),
  ], [...groupBy(estimates, subjectOf).values()], {pageRows: 12, csv: ['timings.csv']});
}

function suiteFindings({engine, statuses, relative, prediction, variants}) {
  return el('li', {},
    el('b', {}, engineName(engine)), ': ',
    Object.entries(statuses).map(([status, number]) => `${number} ${status === 'ok' ? 'timed' : status}`).join(', '), '.',
    relative && ` It takes ${times(relative.ratio)} the time of ${engineName(relative.engine)} (geometric mean of the ${relative.queries} timed on both).`,
    prediction && ` Spearman’s correlation of cost and time is ${prediction.spearman.toFixed(2)}`,
    prediction?.pairs > 0 && `; of two variants of one query, the cheaper is the faster in ${prediction.pairs_in_order} of ${prediction.pairs} pairs`,
    prediction && '.',
    el('ul', {}, variants.map(({name, base, ratio, queries}) =>
      el('li', {}, `“${name}” takes ${times(ratio)} the time of “${base}” (geometric mean of ${queries}).`))));
}

function costChart(estimates) {
  const costed = estimates.filter(row => row.value != null && row.timing.cost != null);
  return chart({
    title: 'Counted cost against time',
    lines: false,
    x: {label: 'cost, in rows', log: true},
    y: {label: 'milliseconds', log: true},
    series: [...groupBy(costed, row => row.timing.engine)].map(([name, rows]) =>
      ({name, points: rows.map(row => ({x: Math.max(row.timing.cost, 1), y: row.value, label: subjectOf(row)}))})),
  });
}

function drawTimings(root, data) {
  show(root, [...groupBy(data.timings, row => row.timing.suite)].map(([suite, estimates]) => [
    el('h3', {}, suite),
    el('div', {class: 'pair'},
      el('ul', {}, data.suites.filter(summary => summary.suite === suite).map(suiteFindings)),
      costChart(estimates)),
    timingTable(estimates),
  ]));
}

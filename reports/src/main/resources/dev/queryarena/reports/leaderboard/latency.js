// The measured latencies: the table, before against after, and an attempt's times and plans.

const TIMING_NOTES = {
  timeout: 'The rewrite did not finish, and counts at its limit.',
  unchanged: 'The engine is sent the same text for both.',
  not_correct: 'An answer that is not correct counts as the original.',
  different: 'It is wrong on the timed data, and counts as the original.',
  failed: 'The engine could not finish it on the timed data, so it counts as the original.',
};
const MAX_TIMED_POINTS = 5000;

function latencyTable(rows) {
  const open = row => goToAttempts('rewrite', {agent: row === rows[0] ? null : row.agent, engine: row.engine});
  const figure = (title, field, text, style = '') => ({title, value: row => row[field], text, style: `number ${style}`, open});
  const speedup = (value, {interval}) => [times(value), interval && el('small', {}, `${rounded(interval.low)}–${rounded(interval.high)}`)];
  return table([
    {title: 'Agent', value: row => row.agent, style: 'prose', open},
    figure('Speedup', 'speedup', speedup),
    figure('Mean, ms', 'mean_ms', rounded),
    figure('Median', 'median_ms', rounded),
    figure('p75', 'p75_ms', rounded, 'optional'),
    figure('p95', 'p95_ms', rounded, 'optional'),
    figure('Equivalent', 'share_equivalent', percent),
    figure('Improved', 'share_improved', percent),
    figure('Slower', 'share_slower', percent),
    figure('Timeouts', 'timeouts', count, 'optional'),
  ], rows, {csv: ['latency-leaderboard.csv']});
}

function beforeAndAfter(attempts) {
  return chart({
    title: 'Before and after: below the line is faster',
    lines: false,
    diagonal: true,
    x: {label: 'original, ms', log: true},
    y: {label: 'rewrite, ms', log: true},
    series: [...groupBy(attempts.slice(0, MAX_TIMED_POINTS), row => row.agent)].map(([name, rows]) => ({
      name,
      points: rows.map(row =>
        ({x: row.timed.original_ms, y: row.timed.rewritten_ms, label: row.task, open: () => openAttempt(row.address)})),
    })),
  });
}

async function drawLatency(root, data) {
  const attempts = await rowsOf('rewrite');
  show(root, [...groupBy(data.latencies, row => `${engineName(row.engine)}: ${row.timed_on}`)].map(([title, rows]) => {
    const [{engine, timed_on: timedOn, queries, work_spearman: spearman}] = rows;
    return [
      el('h3', {}, `${title}, ${counted(queries, 'query', 'queries')}`),
      latencyTable(rows),
      el('div', {class: 'pair'},
        beforeAndAfter(attempts.filter(row => row.engine === engine && row.timed?.on === timedOn)),
        spearman != null && el('p', {class: 'muted'},
          `Counted work ranks these rewrites’ speedups with a Spearman’s correlation of ${spearman.toFixed(2)}.`)),
    ];
  }));
}

function latencyDetails(attempt) {
  if (attempt.timed_on == null) return null;
  const plan = (title, text) => text != null && titled(title, el('pre', {}, text));
  return [
    titled(`Timed on ${attempt.timed_on}`, el('p', {},
      el('b', {}, `Speedup ${times(attempt.speedup)}`),
      attempt.timing_status === 'timed' && attempt.speedup_low != null && ` (${rounded(attempt.speedup_low)} to ${rounded(attempt.speedup_high)})`,
      `: ${rounded(attempt.original_ms)} ms before, ${rounded(attempt.rewritten_ms)} ms after. `,
      attempt.original_timeout && 'The original did not finish, and counts at its limit. ',
      TIMING_NOTES[attempt.timing_status])),
    sideBySide(plan('The original’s plan', attempt.original_plan), plan('The rewrite’s plan', attempt.rewritten_plan)),
  ];
}

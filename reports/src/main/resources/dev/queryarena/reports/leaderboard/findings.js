// What the run found, in a few cards. Each leads to the table that it comes from.

const signed = (value, digits = 3) => (value < 0 ? '−' : '+') + Math.abs(value).toFixed(digits);
const intervalText = ({low, high}) => `95% interval ${signed(low)} to ${signed(high)}`;

// The view is the choices under which its section shows the figure.
function finding(topic, headline, sentences, section, view = {}) {
  return el('a', {class: 'finding', href: `?${new URLSearchParams(view)}#${section}`},
    el('small', {}, topic), el('strong', {}, headline), el('p', {}, sentences));
}

const overallOn = (data, engine) => data.rewrites.filter(row => row.engine === engine && row.difficulty === ALL);

function bestRewriter(data, engine) {
  const [best, second] = overallOn(data, engine);
  const lead = second && pairOf(data, best, second);
  return finding(`Rewrites on ${engineName(engine)}`,
    best.rank.tied ? `${best.agent} and ${second.agent} tie` : `${best.agent} ${second ? 'leads' : 'plays alone'}`,
    [
      `${best.rank.tied ? best.agent : 'It'} scores ${score(best.mean_total)} over ${counted(best.families, 'task')}`,
      lead && `, ${score(lead.difference)} more than ${second.agent}`,
      lead?.interval && ` (${intervalText(lead.interval)})`,
      `. ${percent(best.share_correct)} of its answers are correct, at a work ratio of ${times(best.work_ratio)}.`,
      best.coverage < 1 && ` That is on the ${percent(best.coverage)} of instances where ${engineName(engine)} could run its answer.`,
    ], 'rewrites', {engine});
}

function scoresByEngine(data, engines) {
  const [main, other] = [engines.at(-1), engines[0]];
  const [onMain, onOther] = [overallOn(data, main), overallOn(data, other)];
  const moved = onOther.findIndex((row, i) => row.agent !== onMain[i]?.agent);
  const sameOrder = moved < 0;
  const there = onOther.find(row => row.agent === onMain[0].agent);
  const beyond = onOther.reduce((sum, row) => sum + (row.verdicts.unsupported ?? 0), 0);
  return there && finding(`Scores: ${engineName(other)} against ${engineName(main)}`,
    sameOrder ? 'The same order on both' : `${onOther[0] === there ? 'The same' : 'Another'} leader on ${engineName(other)}`,
    [
      `${there.agent} scores ${score(there.mean_total)} on ${engineName(other)} and ${score(onMain[0].mean_total)} on ${engineName(main)}.`,
      !sameOrder && ` On ${engineName(other)}, place ${moved + 1} goes to ${onOther[moved].agent}.`,
      beyond > 0 && ` ${engineName(other)} could not run ${counted(beyond, 'answer')}.`,
    ], 'rewrites', {engine: other});
}

function timesByEngine(suites) {
  const faster = ({engine, relative}) => engineName(relative.ratio < 1 ? engine : relative.engine);
  const factor = ({relative}) => times(Math.max(relative.ratio, 1 / relative.ratio));
  const winners = distinct(suites, faster);
  return finding(`Times: ${engineName(suites[0].relative.engine)} against ${engineName(suites[0].engine)}`,
    winners.length === 1 ? `${winners[0]} is faster` : 'Each is faster on some queries',
    suites.map(suite => `On ${suite.suite}, ${faster(suite)} is ${factor(suite)} as fast (${counted(suite.relative.queries, 'query', 'queries')}). `),
    'timings');
}

function bestPlanner(data) {
  const rows = joinSlice(data, () => {}, () => null).rows;
  const [best, second] = rows.filter(row => row.rank);
  return best && finding(`Join orders on ${best.slice.dataset}, ${best.slice.mode}`,
    best.rank.tied ? `${best.agent} and ${second.agent} tie` : `${best.agent} ${second ? 'leads' : 'plays alone'}`,
    [
      `Its plans cost ${times(best.geometric_mean)} the optimum over ${counted(best.queries, 'query', 'queries')}`,
      second && `, and those of ${second.agent} ${times(second.geometric_mean)}`,
      `. ${percent(best.share_optimal)} are optimal.`,
    ], 'joins');
}

function drawFindings(root, data) {
  const engines = distinct(data.rewrites, row => row.engine);
  const timed = data.suites.filter(suite => suite.relative);
  show(root,
    engines.length > 0 && bestRewriter(data, engines.at(-1)),
    data.joins.length > 0 && bestPlanner(data),
    engines.length > 1 && scoresByEngine(data, engines),
    timed.length > 0 && timesByEngine(timed));
}

// Draws the sections that the page has.

unpack(document.getElementById('data')).then(async data => {
  const view = id => document.querySelector(`#${id} .view`);
  const sections = {findings: drawFindings, rewrites: drawRewrites, latency: drawLatency, joins: drawJoins, timings: drawTimings, curves: drawCurves};
  for (const [id, draw] of Object.entries(sections)) {
    if (view(id)) await draw(view(id), data);
  }
  Object.assign(attemptList, {root: view('attempts'), totals: data.totals});
  if (attemptList.root) await drawAttempts();
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
  if (choices.get('attempt')) await openAttempt(choices.get('attempt'));
  document.body.dataset.ready = 'true';
});

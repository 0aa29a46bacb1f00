'use strict';

const json = document.getElementById('results').textContent;
const run = JSON.parse(json);
// In the order of the list.
const statusWords = {
  failed: 'FAIL', error: 'ERROR', 'gave-up': 'GAVE UP', passed: 'PASS', skipped: 'SKIP',
};

const numberFormat = new Intl.NumberFormat('en');
const formatCount = (count, noun) => `${numberFormat.format(count)} ${noun}${count == 1 ? '' : 's'}`;
const formatSeconds = seconds => seconds >= 1 ? `${seconds.toFixed(1)} s`
  : seconds >= 0.001 ? `${(seconds * 1e3).toFixed(seconds < 0.01 ? 1 : 0)} ms` : `${Math.round(seconds * 1e6)} \u00b5s`;
const formatPercent = fraction =>
  fraction > 0 && fraction < 0.001 ? '< 0.1%' : `${(100 * fraction).toFixed(1)}%`;
const joinParts = (...parts) => parts.filter(Boolean).join(' \u00b7 ');
const removeDirectory = location => location.slice(location.lastIndexOf('/') + 1);

// `selector` is a tag and its classes, as in 'p.muted'. A string child becomes a text node, an
// array is flattened, and a false value is left out.
function createElement(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function createSvgElement(tag, attributes) {
  return setAttributes(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes);
}

// Returns nothing if `content` is empty.
function createSection(heading, title, ...content) {
  const items = content.flat(Infinity).filter(Boolean);
  return items.length > 0 && createElement('section', createElement(heading, title), items);
}

function createText(...lines) {
  const text = lines.flat().filter(Boolean).join('\n').trimEnd();
  return text && createElement('pre', text);
}

function createExtraSections(heading, owner) {
  return (owner.sections ?? []).map(({title, text}) => createSection(heading, title, createText(text)));
}

function createSource(lines) {
  return lines && createElement('pre.source', lines.map(({line, text, marked, executed}) => {
    const row = createElement('div', createElement('span', String(line)), text);
    row.classList.toggle('marked', Boolean(marked));
    if (executed !== undefined) row.classList.add(executed ? 'executed' : 'unexecuted');
    return row;
  }));
}

function createFailure(failure) {
  const traits = ['known', 'flaky', 'expected'].filter(trait => failure[trait]);
  const stack = failure.stack.map((frame, index) => `#${index} ${frame.function} ${frame.where ?? ''}`);
  return createElement('article.card',
    createElement('h3', traits.map(trait => createElement('span.badge.gave-up', trait)),
      failure.summary || failure.id),
    createText([...new Set([failure.condition, failure.detail])]),
    createSection('h4', failure.shrink.complete ? 'Minimal case' : 'Case', createText(failure.case)),
    createSection('h4', 'Source', createSource(failure.source)),
    createSection('h4', 'Stack', createText(stack)),
    createSection('h4', 'Output', createText(failure.output)),
    createExtraSections('h4', failure),
    createFacts({Bug: failure.id, Location: failure.where, 'Saved as': failure.file,
      Replay: failure.replay}));
}

function createFacts(facts) {
  return createElement('dl', Object.entries(facts).map(([term, value]) => value &&
    [createElement('dt', term), createElement('dd', createElement('code', value))]));
}

function createBranch(branch, index) {
  const details = createElement('details.card.branch',
    createElement('summary',
      createElement('code', createElement('b', removeDirectory(branch.where))),
      createElement('code.muted', branch.function),
      createElement('span.totals', joinParts(`blocks ${formatCount(branch.blocked_edges, 'edge')}`,
        `hit by ${formatCount(branch.hits, 'case')}`))),
    createElement('p', createElement('span.badge', branch.advice_kind.replace('-', ' ')),
      branch.advice),
    createSource(branch.source),
    branch.source?.some(line => line.executed === false) &&
      createElement('p.totals', '\u2717 marks a line that never executed.'),
    createFacts({'Closest operands': branch.operands.join(' and '),
      'Influenced by': branch.draws.join('; '), Location: branch.where}));
  details.open = index == 0;
  return details;
}

function createCoverageChart({coverage, covered_edges, total_edges}) {
  if (coverage.length == 0) return false;
  const last = coverage.at(-1);
  const steps = coverage.map(point => `H${100 * point.executions / last.executions}` +
    `V${100 - 100 * point.edges / Math.max(last.edges, 1)}`);
  const line = `M0 100${steps.join('')}`;
  const description = `${numberFormat.format(covered_edges)} of ${formatCount(total_edges, 'edge')}`;
  const svg = createSvgElement('svg', {viewBox: '0 0 100 100', preserveAspectRatio: 'none',
    role: 'img', 'aria-label': `Coverage rose to ${description}`});
  svg.append(createSvgElement('path', {class: 'area', d: `${line}V100Z`}),
    createSvgElement('path', {class: 'line', d: line}));
  const createAxis = (selector, ...ticks) =>
    createElement(selector, ticks.map(tick => createElement('span', tick)));
  return createSection('h3', ['Coverage ', createElement('span.muted', description)],
    createElement('figure.chart', createAxis('div.y-axis', numberFormat.format(last.edges), '0'), svg,
      createAxis('div.x-axis', '0',
        joinParts(formatCount(last.executions, 'execution'), `${formatSeconds(last.seconds)} of CPU time`))));
}

// Each of `bins` has a `text` and a `fraction`. A text wraps after `maxTextWidth` characters.
function createHistogram(caption, bins, maxTextWidth) {
  const largest = Math.max(...bins.map(bin => bin.fraction), Number.MIN_VALUE);
  const textColumn = createElement('col');
  textColumn.style.width = `${Math.min(Math.max(...bins.map(bin => bin.text.length), 0), maxTextWidth) + 2}ch`;
  return createElement('table', createElement('caption', caption), textColumn, bins.map(({text, fraction}) => {
    const bar = createElement('div.bar');
    bar.style.width = fraction > 0 ? `max(1px, ${100 * fraction / largest}%)` : 0;
    return createElement('tr', setAttributes(createElement('th', text), {scope: 'row'}),
      createElement('td', bar), createElement('td', fraction > 0 ? formatPercent(fraction) : 'never'));
  }));
}

function createDrawHistogram(draw) {
  const range = draw.min !== null && `${draw.measure} ${draw.min} to ${draw.max}`;
  return createHistogram([
    createElement('code', createElement('b', draw.name)), ' ',
    createElement('span.muted', removeDirectory(draw.where)),
    createElement('div.muted', joinParts(formatCount(draw.count, 'draw'), range)),
    draw.unchosen_options > 0 &&
      createElement('div.warning', `${formatCount(draw.unchosen_options, 'option')} never chosen`),
  ], draw.histogram, 17);
}

function createTallies(property) {
  const titles = {label: 'Labels', action: 'Actions', discard: 'Discards'};
  return Object.entries(titles).map(([kind, title]) => {
    const total = Math.max(property.cases + (kind == 'discard' ? property.discarded : 0), 1);
    const bins = property.tallies.filter(tally => tally.kind == kind)
      .sort((a, b) => b.cases - a.cases)
      .map(tally => ({fraction: tally.cases / total,
        text: kind == 'discard' ? `${removeDirectory(tally.where)}: ${tally.text}` : tally.text}));
    return bins.length > 0 && createHistogram(createElement('b', title), bins, 22);
  });
}

function createColumns(selector, ...items) {
  const present = items.flat().filter(Boolean);
  return present.length > 0 && createElement(`div.columns${selector}`, present);
}

const createChecks = checks => createText(checks.map(check => `${check.where}: ${check.condition}`));
const createCase = text => createText(text.replace(/^# gnaw case .*\n/, '') || '(no draws)');

function createPropertyContent(property) {
  const explanation = property.explanation;
  return createElement('div.content',
    createElement('p.muted', joinParts(property.where != property.name && property.where,
      property.replayed && `${numberFormat.format(property.replayed)} replayed`,
      property.discarded && `${numberFormat.format(property.discarded)} discarded`,
      property.corpus && `${formatCount(property.corpus, 'input')} kept`)),
    property.failures.map(createFailure),
    createSection('h3', 'Bounds', createText(property.proof?.bounds)),
    createSection('h3', 'Assumptions', createText(property.proof?.assumptions)),
    createExtraSections('h3', property),
    createSection('h3', 'Checks that never executed', createChecks(property.unexecuted_checks)),
    explanation && [
      explanation.limitations.map(text => createElement('p.muted', text)),
      createSection('h3', 'Labels that no case had', createText(explanation.unreached_labels)),
      createCoverageChart(explanation),
      createSection('h3', 'Blocked branches', explanation.blocked_branches.map(createBranch)),
      createSection('h3', 'Draws',
        createColumns('.histograms', explanation.draws.map(createDrawHistogram))),
    ],
    createSection('h3', 'Share of cases', createColumns('', createTallies(property))),
    explanation && [
      createSection('h3', 'Samples', createColumns('', explanation.samples.map(createCase))),
      createSection('h3', 'Slowest cases', createColumns('', explanation.slowest_cases.map(slow =>
        createElement('div', createElement('p.muted', `${formatSeconds(slow.seconds)} of CPU time`),
          createCase(slow.case))))),
    ]);
}

// The content is created when the row first opens, so that thousands of rows load quickly.
function createRow(property) {
  const warnings = joinParts(
    property.unexecuted_checks.length &&
      `${formatCount(property.unexecuted_checks.length, 'check')} never executed`,
    property.coverage_rising && 'coverage still rising');
  const edgeCount = property.explanation?.covered_edges || property.edges;
  const word = property.proof?.verdict ?? statusWords[property.status];
  const summary = createElement('summary',
    createElement(`span.badge.${property.status}`, word),
    createElement('span', createElement('span.name', property.name), ' ',
      createElement('span.muted', property.message), ' ', createElement('span.warning', warnings)),
    createElement('span.totals', joinParts(property.proof && formatCount(property.proof.paths, 'path'),
      property.cases && formatCount(property.cases, 'case'),
      edgeCount && formatCount(edgeCount, 'edge'), property.seconds && formatSeconds(property.seconds))));
  const details = createElement('details.property', summary);
  const render = () => details.children.length > 1 || details.append(createPropertyContent(property));
  details.ontoggle = render;
  const searchText = [word, property.name, property.message, warnings,
    ...property.failures.map(failure => failure.id)].join(' ').toLowerCase();
  const open = () => {
    render();
    details.open = true;
  };
  return {property, details, summary, searchText, open};
}

function createHeader(groups) {
  const formatGroup = group => `${numberFormat.format(group.length)} ` +
    (group[0].status != 'failed' && group[0].proof?.verdict.toLowerCase() ||
      group[0].status.replace('-', ' '));
  const headline = groups.map(formatGroup).join(', ') || 'Nothing was tested';
  const program = removeDirectory(run.program ?? '');
  document.title = joinParts(headline, program, 'gnaw');
  const sum = key => run.properties.reduce((total, property) => total + property[key], 0);
  // A JavaScript number cannot hold every 64-bit seed.
  const seed = json.match(/"seed": (\d+)/)[1];
  return createElement('header',
    createElement('p.muted', joinParts('gnaw report', program, `seed ${seed}`,
      sum('cases') && formatCount(sum('cases'), 'case'), sum('seconds') && formatSeconds(sum('seconds')))),
    createElement('h1', headline),
    createElement('div.status-bar', groups.map(group => {
      const segment = createElement(`span.${group[0].status}`);
      segment.style.flexGrow = group.length;
      return segment;
    })));
}

function createFilters(rows, statuses) {
  const input = setAttributes(createElement('input'), {type: 'search',
    placeholder: 'Name or bug ( / )', 'aria-label': 'Filter the properties'});
  const message = setAttributes(createElement('p.muted'), {role: 'status'});
  const selected = new Set();
  const applyFilters = () => {
    const text = input.value.trim().toLowerCase();
    for (const row of rows)
      row.details.hidden = !row.searchText.includes(text) ||
        (selected.size > 0 && !selected.has(row.property.status));
    const count = rows.filter(row => !row.details.hidden).length;
    message.textContent = count < rows.length ? `${count} of ${rows.length} shown` : '';
  };
  input.oninput = applyFilters;
  const buttons = statuses.length > 1 && statuses.map(status => {
    const button = createElement(`button.${status}`, status.replace('-', ' '));
    button.ariaPressed = false;
    button.onclick = () => {
      if (!selected.delete(status)) selected.add(status);
      button.ariaPressed = selected.has(status);
      applyFilters();
    };
    return button;
  });
  return {input, elements: [createElement('div.filters', input, buttons), message]};
}

// The slash focuses the filter. The arrows move between it and the rows.
function handleKey(event, input, rows) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const targets = [input, ...rows.filter(row => !row.details.hidden).map(row => row.summary)];
  const index = targets.indexOf(event.target);
  const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
  const next = event.key == '/' && index != 0 ? input : index >= 0 && targets[index + step];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

function openLinkedRow(rows) {
  const row = rows.find(row => `#${encodeURIComponent(row.property.name)}` == location.hash);
  row?.open();
  row?.summary.focus();
  row?.summary.scrollIntoView();
  return row;
}

function renderPage() {
  const statuses = Object.keys(statusWords)
    .filter(status => run.properties.some(property => property.status == status));
  const groups = statuses.flatMap(status => [...Map.groupBy(
    run.properties.filter(property => property.status == status),
    property => property.proof?.verdict).values()]);
  const rows = groups.flat().map(createRow);
  const filters = createFilters(rows, statuses);
  const functions = (run.uncalled_functions ?? []).map(each =>
    `${each.function} ${each.where}: ${formatCount(each.blocked_edges, 'edge')}`);
  document.body.append(createHeader(groups), createElement('main',
    rows.length > 1 ? filters.elements : createElement('div.filters'),
    rows.length > 0 && createElement('div.properties', rows.map(row => row.details)),
    createSection('h2', 'Checks in other functions that never executed',
      createChecks(run.unexecuted_checks)),
    createSection('h2', 'Labels in other functions that no case had', createText(run.unreached_labels)),
    createSection('h2', 'Largest functions that no case called', createText(functions)),
    createExtraSections('h2', run)));
  if (!openLinkedRow(rows) && (rows.length == 1 || statuses[0] == 'failed')) rows[0].open();
  addEventListener('hashchange', () => openLinkedRow(rows));
  addEventListener('keydown', event => handleKey(event, filters.input, rows));
}

renderPage();

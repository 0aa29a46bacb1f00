// Appended to a page, this uses it as a reader would, and replaces it by what it saw.
const observations = [];
const observe = (name, value) => observations.push(`${name}: ${JSON.stringify(value)}`);
const getTexts = selector => [...document.querySelectorAll(selector)].map(each => each.textContent);
const getShownNames = () => getTexts('.property:not([hidden]) .name');
const pressKey = key =>
  document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));

observe('headline', getTexts('h1'));
observe('order', getShownNames());
observe('open', getTexts('.property[open] .name'));

pressKey('/');
const filter = document.activeElement;
filter.value = 'PASSES';
filter.dispatchEvent(new Event('input'));
observe('filtered', getShownNames());
pressKey('ArrowDown');
observe('focused', document.activeElement.querySelector('.name').textContent);

location.hash = 'passes';
dispatchEvent(new Event('hashchange'));
observe('marked', getTexts('.source .marked').map(text => text.replace(/^(\d+).*(\/\*.*)/, '$1 $2')));
observe('advice', getTexts('.branch .badge'));
observe('charts', document.querySelectorAll('.chart .line').length);
observe('histograms', getTexts('caption b'));
observe('injected', document.querySelectorAll('img, main script, th b').length);
observe('overflows', document.documentElement.scrollWidth > innerWidth);
observe('blocks', getTexts('pre:not(.source), th, .property > summary .muted'));
document.documentElement.textContent = encodeURIComponent(observations.join('\n'));

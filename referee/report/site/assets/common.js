// What every page's script shares. Text only ever enters a page as a text node.
"use strict";

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const fill = (element, ...children) => (element.replaceChildren(), build(element, {}, children));
const say = (text, ...values) => text.replace(/\{(\d)\}/g, (_, index) => values[index]);
const locale = document.documentElement.lang;
const plurals = new Intl.PluralRules(locale);
/** A number in a text that has a form for one and a form for any other number. */
const counted = (forms, number, ...values) =>
  say(forms[plurals.select(number) === "one" ? "one" : "other"], number.toLocaleString(locale), ...values);
const decimal = (value, options = {}) => value.toLocaleString(locale, options).replace("-", "−");
const fragment = () => new URLSearchParams(location.hash.slice(1));

/** An arena makes any replay and any analysis when it is asked for. */
const isServed = () => tournament.inArena && location.protocol !== "file:";
const isAnalysed = (id) => (isServed() && tournament.hasEvaluator) || tournament.analyses.includes(id);

function toMatch([id, deal, names, ranks, details, faults, forfeits, ending], known) {
  const bots = names.map((name) => known.get(name)[0]);
  const slugs = names.map((name) => known.get(name)[1]);
  return { id, deal, game: tournament.game, bots, slugs, ranks, details, faults, forfeits, ending };
}

/** Why a match ended, if there is more to say than that its rules ended it. */
const endingOf = ({ ending }) => (ending && ending !== "rules" ? (words.endings[ending] ?? ending) : "");

/** A seat's name, with its number if another seat has the same name. */
function nameOf(bots, seat) {
  const name = bots[seat - 1];
  return bots.indexOf(name) === bots.lastIndexOf(name) ? name : `${name} N°${seat}`;
}

const commonScript = document.currentScript.src;

/** A bot's name, as a link if this page belongs to a site that has a page for it. */
function botLink(name) {
  const slug = typeof tournament === "object" && tournament.bots.find(([, [shown]]) => shown === name)?.[1][1];
  return slug ? html("a", { href: new URL(`../bots/${slug}.html`, commonScript) }, name) : name;
}

function ranking(match) {
  const seats = match.bots.map((_, index) => index).sort((a, b) => match.ranks[a] - match.ranks[b]);
  const places = new Map(seats.map((index) => [`${match.ranks[index]}. ${match.bots[index]}`, index]));
  return [...places.values()].map((index) =>
    html("span", { class: `placed bot ${match.ranks[index] === 1 ? "first" : ""}` }, `${match.ranks[index]}. `, botLink(match.bots[index]), " "));
}

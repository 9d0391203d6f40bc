// The fields that choose a game's rules. The service says which rules there are, and which go together.

import { h } from "../parts/dom.js";
import { choice } from "../parts/widgets.js";
import { hasText, named, t } from "../texts/texts.js";

/** @import { RuleBook } from "speedfrog/api" */

const FIRST_RULES = ["clans", "frogs"];

export class RulesForm {
  /**
   * @param {RuleBook} book
   * @param {Record<string, any>} saved The last choices, of which those count that the service still offers.
   * @param {() => void} redraw
   */
  constructor(book, saved, redraw) {
    /** @type {{ choices: Record<string, unknown[]>, defaults: Record<string, unknown>, rule_sets: object[] }} */
    this.book = book;
    this.redraw = redraw;
    /** @type {Record<string, any>} */
    this.rules = { ...book.defaults };
    for (const [rule, values] of Object.entries(this.book.choices))
      if (values.includes(saved[rule])) this.rules[rule] = saved[rule];
    this.furtherRules = Object.keys(book.choices).filter((rule) => !FIRST_RULES.includes(rule));
  }

  get isUnusual() {
    return this.furtherRules.some((rule) => this.rules[rule] !== this.book.defaults[rule]);
  }

  firstFields = () => FIRST_RULES.map((rule) => this.#field(rule));
  furtherFields = () => this.furtherRules.map((rule) => this.#field(rule));

  /** @param {Record<string, unknown>} wish */
  #fits(wish) {
    return this.book.rule_sets.some((set) => Object.entries(set).every(([rule, value]) => value === wish[rule]));
  }

  /**
   * Clans and frogs come first: a rule that no longer fits them goes back to its default.
   * @type {(rule: string, value: unknown) => void}
   */
  #choose(rule, value) {
    const [{ rules }, { defaults }] = [this, this.book];
    rules[rule] = value;
    for (const other of this.furtherRules) {
      const alone = { ...defaults, clans: rules.clans, frogs: rules.frogs, [other]: rules[other] };
      if (!this.#fits(alone)) rules[other] = defaults[other];
    }
    this.redraw();
  }

  /** @param {string} rule */
  #field(rule) {
    const options = this.book.choices[rule].map((value) => ({
      value,
      label: named(`rule.${rule}`, value),
      disabled: !FIRST_RULES.includes(rule) && !this.#fits({ ...this.rules, [rule]: value }),
    }));
    const choose = (/** @type {unknown} */ value) => this.#choose(rule, value);
    const field = choice(rule, named("rule", rule), options, this.rules[rule], choose);
    if (hasText(`about.${rule}`)) field.append(h("p.note", t(`about.${rule}`)));
    return field;
  }
}

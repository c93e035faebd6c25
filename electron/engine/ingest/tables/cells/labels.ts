import { isBlank } from './cells';
import { nameKey } from './cells';

/** Names of class columns, best first. */
const LABEL_NAMES = [
  /^labels?$/,
  /^(class|classlabel|outcome|xattack)$/,
  /^(?!flow|ipv6|mpls|detailed).+label$/,
  /^(attack|attacktype|attackcat|attackcategory|activity)$/,
  /^(isattack|malicious|ismalicious|anomaly|isanomaly|target)$/,
];
/** Columns that name the kind of attack, beside a label that only says that there is one. */
const DETAIL_NAMES = /^(attack(type|cat|category|name|class)?|detailedlabel|detlabel|type|category)$/;
/** Further columns that were made from the truth. */
const DERIVED_NAMES = /^(difficulty(level|score)?|level|subcategory|stage|attack(id|description))$/;
const BARE_ATTACK = /^(1([.,]0+)?|true|yes|attack(er)?|malicious|anomaly)$/i;

/** IoT-23 has runs of spaces, the KDD Cup a final point, and data frames write "1.0". */
const UNTIDY = / {2}|\.0*$/;

interface LabelColumns {
  label: number[];
  labelDetail: number[];
  /** Every column that gives the truth away, none of which may be a feature. */
  truth: number[];
}

/** `chosen` is the user's name for the class column. */
export function findLabels(names: readonly string[], chosen?: string): LabelColumns {
  const keys = names.map(nameKey);
  const where = (pattern: RegExp): number[] =>
    keys.flatMap((key, column) => (pattern.test(key) ? [column] : []));
  const usual = LABEL_NAMES.flatMap((pattern) =>
    where(pattern).sort((one, other) => (keys[one] < keys[other] ? 1 : -1)),
  );
  const label =
    chosen === undefined ? usual.slice(0, 1) : [keys.indexOf(nameKey(chosen))].filter((at) => at >= 0);
  const details = usual.length > 0 ? where(DETAIL_NAMES).filter((column) => column !== label[0]) : [];
  return {
    label,
    labelDetail: label[0] === usual[0] ? details : [],
    truth: [...label, ...usual, ...details, ...where(DERIVED_NAMES)],
  };
}

/** The most telling class of a row. */
export function classOf(label: string, detail: string): string {
  const text = detail && BARE_ATTACK.test(label) && !isBlank(detail) ? detail : label;
  return UNTIDY.test(text) ? text.replace(/ +/g, ' ').replace(/\.0*$/, '') : text;
}

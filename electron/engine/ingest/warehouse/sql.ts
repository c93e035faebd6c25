/** All but letters and digits are written as bytes, so that no text can end its quotes. */
function escaped(text: string): string {
  return text.replace(/\W/gu, (sign) => Buffer.from(sign).toString('hex').replace(/../g, '\\x$&'));
}

export const identifier = (name: string): string => `\`${escaped(name)}\``;

export const literal = (text: string): string => `'${escaped(text)}'`;

export function tableName(name: string): string {
  const dot = name.indexOf('.');
  return (dot < 0 ? [name] : [name.slice(0, dot), name.slice(dot + 1)]).map(identifier).join('.');
}

export const isAmong = (value: string, choices: readonly (string | number)[]): string =>
  `${value} IN (${choices.map((choice) => (typeof choice === 'number' ? choice : literal(choice))).join(', ')})`;

export const anyOf = (conditions: string[]): string => `(${conditions.join(' OR ') || '0'})`;

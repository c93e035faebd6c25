/** Of FTP, POP3, SMTP, IMAP and Redis. */
const LOGIN_COMMAND = /^(?:\w+ |\*\d\r\n\$4\r\n)?(?:USER|PASS|APOP|AUTH|LOGIN)\s/i;

const commandOf = (message: Buffer): string =>
  LOGIN_COMMAND.exec(message.toString('latin1', 0, 32))?.[0] ?? '';

export const isLogin = (message: Buffer): boolean => commandOf(message) !== '';

/** N-grams can be chained back into text, so the printable arguments of a login become crosses before any are taken. */
export function withoutCredentials(message: Buffer): Uint8Array {
  const { length } = commandOf(message);
  return length === 0
    ? message
    : Uint8Array.from(message, (byte, at) => (at >= length && byte > 0x20 && byte < 0x7f ? 0x78 : byte));
}

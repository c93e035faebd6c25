const MASK = '[masked]';
const SECRET_NAME = String.raw`[\w.%[\]-]{0,40}(?:pass|pwd|\bpw|secret|token|api_?key|auth|session|credential|contrase|clave|senha)[\w.%[\]-]{0,40}`;

/** Each keeps its first group and masks what follows it. `<` ends a secret, as it ends a text of a pinned view. */
const SECRETS = [
  /\b((?:Proxy-)?Authorization: *(?:Basic |Bearer |Digest |NTLM |Negotiate )?|(?:Set-)?Cookie: *|X-[\w-]{0,40}(?:Key|Token|Auth|Password)[\w-]{0,40}: *)[^\r\n<]+/gi,
  new RegExp(String.raw`((?<![\w.%[\]-])${SECRET_NAME}=)[^&\s"”<]+`, 'gi'),
  new RegExp(String.raw`("${SECRET_NAME}" *: *")(?:[^"\\<]|\\.)+`, 'gi'),
  /\b(PASS |AUTH (?:PLAIN|LOGIN) |LOGIN \S+ )[^\r\n”<]+/g,
  /(:\/\/[^\s/:@<]{1,100}:)[^\s/@<]{1,200}(?=@)/g,
];

/** Masks what protocols and forms mark as a password, a token or a cookie. */
export function maskPasswords(text: string): string {
  return SECRETS.reduce((masked, secret) => masked.replace(secret, `$1${MASK}`), text);
}

/** Kerberos errors, as RFC 4120 (section 7.5.9) and Zeek name them. */
const KERBEROS_ERRORS: Partial<Record<number, string>> = {
  1: 'KDC_ERR_NAME_EXP',
  2: 'KDC_ERR_SERVICE_EXP',
  6: 'KDC_ERR_C_PRINCIPAL_UNKNOWN',
  7: 'KDC_ERR_S_PRINCIPAL_UNKNOWN',
  12: 'KDC_ERR_POLICY',
  13: 'KDC_ERR_BADOPTION',
  14: 'KDC_ERR_ETYPE_NOSUPP',
  16: 'KDC_ERR_PADATA_TYPE_NOSUPP',
  18: 'KDC_ERR_CLIENT_REVOKED',
  20: 'KDC_ERR_TGT_REVOKED',
  23: 'KDC_ERR_KEY_EXPIRED',
  24: 'KDC_ERR_PREAUTH_FAILED',
  25: 'KDC_ERR_PREAUTH_REQUIRED',
  27: 'KDC_ERR_MUST_USE_USER2USER',
  31: 'KRB_AP_ERR_BAD_INTEGRITY',
  32: 'KRB_AP_ERR_TKT_EXPIRED',
  33: 'KRB_AP_ERR_TKT_NYV',
  34: 'KRB_AP_ERR_REPEAT',
  37: 'KRB_AP_ERR_SKEW',
  41: 'KRB_AP_ERR_MODIFIED',
  52: 'KRB_ERR_RESPONSE_TOO_BIG',
  60: 'KRB_ERR_GENERIC',
  68: 'KDC_ERR_WRONG_REALM',
};

/** IANA's Kerberos encryption types. */
const KERBEROS_CIPHERS: Partial<Record<number, string>> = {
  1: 'des-cbc-crc',
  2: 'des-cbc-md4',
  3: 'des-cbc-md5',
  16: 'des3-cbc-sha1-kd',
  17: 'aes128-cts-hmac-sha1-96',
  18: 'aes256-cts-hmac-sha1-96',
  19: 'aes128-cts-hmac-sha256-128',
  20: 'aes256-cts-hmac-sha384-192',
  23: 'rc4-hmac',
  24: 'rc4-hmac-exp',
};

/** MS-ERREF, section 2.3.1, without the prefix STATUS_. */
const NT_STATUS: Partial<Record<number, string>> = {
  0: 'SUCCESS',
  0x80000005: 'BUFFER_OVERFLOW',
  0x8000002d: 'STOPPED_ON_SYMLINK',
  0xc0000008: 'INVALID_HANDLE',
  0xc000000d: 'INVALID_PARAMETER',
  0xc000000f: 'NO_SUCH_FILE',
  0xc0000011: 'END_OF_FILE',
  0xc0000016: 'MORE_PROCESSING_REQUIRED',
  0xc0000022: 'ACCESS_DENIED',
  0xc0000033: 'OBJECT_NAME_INVALID',
  0xc0000034: 'OBJECT_NAME_NOT_FOUND',
  0xc0000035: 'OBJECT_NAME_COLLISION',
  0xc000003a: 'OBJECT_PATH_NOT_FOUND',
  0xc0000043: 'SHARING_VIOLATION',
  0xc0000056: 'DELETE_PENDING',
  0xc000005e: 'NO_LOGON_SERVERS',
  0xc0000064: 'NO_SUCH_USER',
  0xc000006a: 'WRONG_PASSWORD',
  0xc000006d: 'LOGON_FAILURE',
  0xc000006e: 'ACCOUNT_RESTRICTION',
  0xc000006f: 'INVALID_LOGON_HOURS',
  0xc0000070: 'INVALID_WORKSTATION',
  0xc0000071: 'PASSWORD_EXPIRED',
  0xc0000072: 'ACCOUNT_DISABLED',
  0xc00000ac: 'PIPE_NOT_AVAILABLE',
  0xc00000ba: 'FILE_IS_A_DIRECTORY',
  0xc00000bb: 'NOT_SUPPORTED',
  0xc00000cc: 'BAD_NETWORK_NAME',
  0xc0000101: 'DIRECTORY_NOT_EMPTY',
  0xc0000103: 'NOT_A_DIRECTORY',
  0xc0000120: 'CANCELLED',
  0xc0000128: 'FILE_CLOSED',
  0xc000014b: 'PIPE_BROKEN',
  0xc000015b: 'LOGON_TYPE_NOT_GRANTED',
  0xc0000193: 'ACCOUNT_EXPIRED',
  0xc0000203: 'USER_SESSION_DELETED',
  0xc0000224: 'PASSWORD_MUST_CHANGE',
  0xc0000234: 'ACCOUNT_LOCKED_OUT',
  0xc0000257: 'PATH_NOT_COVERED',
  0xc000035c: 'NETWORK_SESSION_EXPIRED',
};

export const kerberosError = (code: number): string => KERBEROS_ERRORS[code] ?? `error ${code}`;
export const kerberosCipher = (code: number): string => KERBEROS_CIPHERS[code] ?? `cipher ${code}`;
export const ntStatus = (code: number): string =>
  NT_STATUS[code] ?? `0x${code.toString(16).padStart(8, '0')}`;

/** With these the server asks for proof, or for the same request over TCP. They refuse nothing. */
export function isKerberosPrompt(error: string): boolean {
  return error === 'KDC_ERR_PREAUTH_REQUIRED' || error === 'KRB_ERR_RESPONSE_TOO_BIG';
}

/** Windows names the accounts of machines, and of services that they manage, with a final dollar sign. */
export const isMachineAccount = (account: string): boolean => account.endsWith('$');

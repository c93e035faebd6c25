import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskLabels, maskUri, maskUris, quoteField, readsAsCode } from '@engine/network/masking';

test.each([
  [
    '/a?key=k1&sid=s1&PHPSESSID=p1&jwt=e.y.J&X-Amz-Signature=ab&%70assword=x&empty=',
    '/a?key=[masked]&sid=[masked]&PHPSESSID=[masked]&jwt=[masked]&X-Amz-Signature=[masked]&%70assword=[masked]&empty=',
  ],
  ['ftp://ann:pw@files.example/q3-report.pdf', 'ftp://[masked]@files.example/q3-report.pdf'],
  ['/cart;jsessionid=abc/view', '/cart;jsessionid=[masked]/view'],
  ['/reset/9f86d081884c7d659a2feaa0c55ad015/form', '/reset/[masked]/form'],
  ['/bot12345:AAFx9Kq2LmZt7/sendDocument', '/bot12345:[masked]/sendDocument'],
  ['x7k2p9q4z8.example/?sid=s1', 'x7k2p9q4z8.example/?sid=[masked]'],
  ['/open?opensesame', '/open?[masked]'],
  ['/open?b3BlbiBzZXNhbWU=', '/open?[masked]'],
  ['/app#access_token=abc', '/app#access_token=[masked]'],
  ['/login%3Fpassword%3Dhunter2', '/login%3Fpassword%3D[masked]'],
  ['http://203.0.113.9:8080/files/Invoice2024.exe', 'http://203.0.113.9:8080/files/Invoice2024.exe'],
])('masks %s', (uri, expected) => {
  expect(maskUri(uri)).toBe(expected);
  expect(maskUris(`It asked for ${expected}, twice.`)).toBe(`It asked for ${expected}, twice.`);
});

test('only the field that a finding is about is shown, and it stays shown in a report', () => {
  const quoted = maskUri('/item?id=%27+OR+1%3D1--&view=full', 'id');
  expect(quoted).toBe("/item?id=‹' OR 1=1--›&view=[masked]");
  expect(maskUris(`${quoted} and “/b?c=d” at 3 kB/s`)).toBe(`${quoted} and “/b?c=[masked]” at 3 kB/s`);
});

test.each([
  ['next', '%2Flogin%3Fpin%3Dopensesame', '‹/login?pin=[masked]›'],
  ['cmd', 'curl+http://ann:pw@x.example/+-H+aB3dE9fG2h', '‹curl http://[masked]@x.example/ -H [masked]›'],
  ['password', 'Tr0ub!dor', '[masked]'],
  ['password', "x'+or+'1'='1", "‹x' or '1'='1›"],
])('the shown field %s=%s keeps no secret', (name, raw, expected) =>
  expect(quoteField(name, raw)).toBe(expected),
);

test('a tunnel’s payload is masked, and any registered domain stays', () => {
  expect(maskLabels('ebjwfuvg7axlaqx4uhh34j2.ab.mzxw6ytboi4tmn3q.t.relay.example')).toBe(
    '[masked].t.relay.example',
  );
  expect(['www.x7k2p9q4z8.com', 'x7k2p9q4z8.com'].map(maskLabels)).toEqual([
    'www.x7k2p9q4z8.com',
    'x7k2p9q4z8.com',
  ]);
});

test('injected code is told from credentials', () => {
  const code = [
    "7' UNION SELECT a",
    '<script>',
    '../../x',
    '${jndi:ldap://a}',
    '; cat /etc/passwd',
    '1 or 1=1',
  ];
  const secrets = ['{Tr0ub4dor&3}', 'eyJhbGci.eyJzdWIi.c2ln', "it's my pa$$word!", 'a+b/c==', 'P@ss;w0rd'];
  expect(code.filter((text) => !readsAsCode(text))).toEqual([]);
  expect(secrets.filter(readsAsCode)).toEqual([]);
});

test('no value survives, whatever its name', () => {
  const name = fc.stringMatching(/^[a-z_-]{1,12}$/);
  fc.assert(
    fc.property(fc.array(fc.tuple(name, fc.stringMatching(/^[\w%=/?.]{0,9}$/))), (fields) => {
      const uri = `/p?${fields.map(([field, value]) => `${field}=§${value}`).join('&')}`;
      expect(maskUri(uri) + maskUris(`See ${uri}.`)).not.toContain('§');
    }),
    { seed: 3 },
  );
});

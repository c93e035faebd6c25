import { expect, test } from 'vitest';
import { rpcCallNamed, rpcCallOf } from '../../../electron/engine/network/rpc';

const SVCCTL = '367abb81-9844-35f1-ad32-98f038001003';

test.each([
  ['svcctl', 'CreateServiceW', 12],
  ['svcctl', 'StartServiceA', 31],
  ['svcctl', 'CreateServiceWOW64W', 45],
  ['drsuapi', 'DRSGetNCChanges', 3],
  ['netlogon', 'NetrServerAuthenticate3', 26],
  ['netlogon', 'NetrServerPasswordSet2', 30],
  ['netlogon', 'NetrLogonSamLogonWithFlags', 45],
  ['samr', 'SamrQueryDisplayInformation', 40],
  ['samr', 'SamrSetInformationUser2', 58],
  ['lsarpc', 'LsarEnumerateAccountRights', 36],
  ['winreg', 'BaseRegSaveKey', 20],
  ['srvsvc', 'NetrRemoteTOD', 28],
  ['IWbemServices', 'ExecMethod', 24],
])('%s %s is operation %i, by name and by number', (endpoint, operation, opnum) => {
  const call = rpcCallNamed(endpoint, operation);
  expect(call).toMatchObject({ interface_name: endpoint, operation, opnum });
  expect(rpcCallOf(call.interface!, opnum)).toEqual(call);
});

test('what a log has no name for is named here, and what only it names is kept', () => {
  expect(rpcCallNamed(`unknown-${SVCCTL}`, 'unknown-60').operation).toBe('CreateWowService');
  expect(rpcCallNamed('svcctl', 'Other')).toEqual({
    interface: SVCCTL,
    interface_name: 'svcctl',
    operation: 'Other',
  });
  expect(rpcCallNamed('other', 'Call')).toEqual({ interface_name: 'other', operation: 'Call' });
});

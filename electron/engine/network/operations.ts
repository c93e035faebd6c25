/**
 * What remote operations on a Windows host mean, by interface. The operations are those of `rpc-interfaces.ts`, and
 * the grouping follows the techniques of MITRE ATT&CK that are named beside each.
 */
const MEANINGS = {
  // T1543.003, T1569.002
  'create service': {
    svcctl: 'CreateServiceW CreateServiceA CreateServiceWOW64W CreateServiceWOW64A CreateWowService',
  },
  'change service': { svcctl: 'ChangeServiceConfigW ChangeServiceConfigA' },
  'start service': { svcctl: 'StartServiceW StartServiceA' },
  // T1489
  'stop service': { svcctl: 'ControlService ControlServiceExW ControlServiceExA DeleteService' },
  // T1053
  'create task': { atsvc: 'NetrJobAdd', ITaskSchedulerService: 'SchRpcRegisterTask' },
  'run task': { ITaskSchedulerService: 'SchRpcRun' },
  // T1047, T1546.003
  'call WMI': { IWbemServices: 'ExecMethod ExecMethodAsync' },
  'store in WMI': { IWbemServices: 'PutClass PutClassAsync PutInstance PutInstanceAsync' },
  // T1021.003
  'call DCOM': { IDispatch: 'Invoke' },
  // T1112
  'write registry': { winreg: 'BaseRegSetValue BaseRegRestoreKey BaseRegReplaceKey' },
  // T1547.012
  'add driver': {
    spoolss: 'RpcAddPrinterDriver RpcAddPrinterDriverEx',
    IRemoteWinspool: 'RpcAsyncAddPrinterDriver',
  },
  // T1070.001
  'clear log': { eventlog: 'ElfrClearELFW ElfrClearELFA', IEventService: 'EvtRpcClearLog' },
  // T1529
  'shut down': {
    InitShutdown: 'BaseInitiateShutdown BaseInitiateShutdownEx',
    WindowsShutdown: 'WsdrInitiateShutdown',
  },
  // T1136, T1098
  'create account': { samr: 'SamrCreateUserInDomain SamrCreateUser2InDomain' },
  'add member': { samr: 'SamrAddMemberToGroup SamrAddMemberToAlias SamrAddMultipleMembersToAlias' },

  // T1003.002, T1003.004
  'save registry': { winreg: 'BaseRegSaveKey BaseRegSaveKeyEx' },
  'read secret': { lsarpc: 'LsarRetrievePrivateData LsarQuerySecret' },
  // T1003.006, T1207
  replicate: { drsuapi: 'DRSGetNCChanges', netlogon: 'NetrDatabaseSync NetrDatabaseSync2' },
  'join replication': { drsuapi: 'DRSReplicaAdd DRSAddEntry DRSAddSidHistory' },
  // T1210
  'prove machine': { netlogon: 'NetrServerAuthenticate NetrServerAuthenticate2 NetrServerAuthenticate3' },
  'set machine password': { netlogon: 'NetrServerPasswordSet NetrServerPasswordSet2' },
  // T1187: each names a path or a host, to which the server then logs in.
  'name a path': {
    efsrpc: `EfsRpcOpenFileRaw EfsRpcEncryptFileSrv EfsRpcDecryptFileSrv EfsRpcQueryUsersOnFile
      EfsRpcQueryRecoveryAgents EfsRpcRemoveUsersFromFile EfsRpcAddUsersToFile EfsRpcFileKeyInfo
      EfsRpcDuplicateEncryptionInfoFile EfsRpcAddUsersToFileEx`,
    efsrpc2: 'EfsRpcOpenFileRaw EfsRpcEncryptFileSrv EfsRpcDecryptFileSrv EfsRpcAddUsersToFile',
    netdfs: 'NetrDfsAddStdRoot NetrDfsRemoveStdRoot',
    FileServerVssAgent: 'IsPathShadowCopied',
    eventlog: 'ElfrOpenBELW',
  },
  'watch printer': {
    spoolss: 'RpcRemoteFindFirstPrinterChangeNotification RpcRemoteFindFirstPrinterChangeNotificationEx',
  },
  print: {
    spoolss:
      'RpcGetPrinter RpcEnumJobs RpcStartDocPrinter RpcGetPrinterData RpcGetPrinterDataEx RpcGetPrinterDriver2',
  },

  // T1087, T1069
  'list accounts': {
    samr: `SamrEnumerateUsersInDomain SamrEnumerateGroupsInDomain SamrQueryDisplayInformation
      SamrQueryDisplayInformation2 SamrQueryDisplayInformation3`,
  },
  'list members': { samr: 'SamrGetMembersInGroup SamrGetMembersInAlias' },
  'look up account': {
    samr: 'SamrOpenUser SamrLookupIdsInDomain',
    lsarpc: 'LsarLookupSids LsarLookupSids2',
  },
  // T1033, T1049
  'list sessions': { srvsvc: 'NetrSessionEnum', wkssvc: 'NetrWkstaUserEnum' },
  // T1012
  'read registry': { winreg: 'BaseRegEnumKey BaseRegEnumValue BaseRegQueryValue' },
  // Only an administrator may, so it also tells where an account is one.
  'open services': { svcctl: 'OpenSCManagerW OpenSCManagerA' },
  'open service': { svcctl: 'OpenServiceW OpenServiceA' },
  // T1135
  'list shares': { srvsvc: 'NetrShareEnum' },
  // T1007
  'list services': {
    svcctl: 'EnumServicesStatusW EnumServicesStatusA EnumServicesStatusExW EnumServicesStatusExA',
    epmapper: 'ept_lookup',
  },
} satisfies Record<string, Record<string, string>>;

export type Meaning = keyof typeof MEANINGS;

export const MEANING_OF_CALL: ReadonlyMap<string, Meaning> = new Map(
  Object.entries(MEANINGS).flatMap(([meaning, interfaces]) =>
    Object.entries(interfaces).flatMap(([name, operations]) =>
      operations.split(/\s+/).map((operation) => [`${name} ${operation}`, meaning as Meaning] as const),
    ),
  ),
);

/** A whole drive, or the Windows folder: only administrators may open them. */
export const isAdministrativeShare = (share: string): boolean => /(^|\\)([a-z]|admin)\$$/i.test(share);

export const isPipeShare = (share: string): boolean => /(^|\\)ipc\$$/i.test(share);

/** Windows runs or loads a file of this name. */
export const isProgramName = (path: string): boolean =>
  /\.(exe|dll|sys|scr|com|cpl|msi|bat|cmd|ps1|vbs|vbe|jse|wsf|hta|mof)$/i.test(path);

/** The directory's database, the registry's password hives, a dump of the login service, or stored credentials. */
export const isSecretsFile = (path: string): boolean =>
  /ntds\.dit$|(^|\\)(sam|security)(\.(hiv|hive|save|bak))?$|lsass[^\\]*\.(dmp|dump|zip)$|\\microsoft\\(credentials|protect)\\./i.test(
    path,
  );

/** The pipes of Windows' own services (MS-RPCE's protocols, search, SQL Server). */
export const isSystemPipe = (path: string): boolean =>
  /^\\?(pipe\\)?(srvsvc|wkssvc|lsarpc|lsass|samr|netlogon|spoolss|winreg|svcctl|ntsvcs|atsvc|eventlog|browser|netdfs|efsrpc|epmapper|initshutdown|protected_storage|cert|dnsserver|dav rpc service|fssagentrpc|msftewds|ci_skads|trkwks|w32time(_alt)?|tapsrv|router|llsrpc|lanman|scerpc|keysvc|mdssvc|hydralspipe|ctx_winstation_api_service|lsm_api_service|termsrv_api_service|(mssql\$[^\\]+\\)?sql\\query|)$/i.test(
    path,
  );

/**
 * An LDAP filter that picks accounts by what makes them worth attacking (MS-ADTS): any service name, no need of proof
 * (4194304), the right to act for others (524288), protected administrators, or a stored password.
 */
export const seeksWeakAccounts = (filter: string): boolean =>
  /\((servicePrincipalName|msDS-AllowedTo\w+|ms-Mcs-AdmPwd|msLAPS-\w*Password)=\*\)|\(adminCount=1\)|(?<!!)\(userAccountControl:[\d.]+:=(4194304|524288)\)/i.test(
    filter,
  );

/** An LDAP filter that asks for all users, groups or computers, and names none. */
export function seeksEveryAccount(filter: string): boolean {
  const conditions = filter.match(/\([^()]+\)/g) ?? [];
  const isClass = (condition: string): boolean =>
    /^\((object(Class|Category)=(user|person|group|computer)|sAMAccountType=\d+)\)$/i.test(condition);
  return (
    conditions.some(isClass) &&
    conditions.every((condition) => isClass(condition) || /=\*\)$|^\(userAccountControl:/i.test(condition))
  );
}

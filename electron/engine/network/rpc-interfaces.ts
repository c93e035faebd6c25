/**
 * The DCE-RPC interfaces of Windows networks: name, UUID and operations. The source of each is the Microsoft Open
 * Specification named above it. Where Zeek's dce_rpc.log spells a name otherwise, its spelling is used, so that a
 * capture and its logs answer the same filters.
 *
 * Operations count up from 0, and `12:Name` goes on from 12.
 */
export const RPC_INTERFACES: [name: string, uuid: string, operations: string][] = [
  // DCE 1.1 (C706), appendices O and Q
  [
    'epmapper',
    'e1af8308-5d1f-11c9-91a4-08002b14a0fa',
    'ept_insert ept_delete ept_lookup ept_map ept_lookup_handle_free ept_inq_object ept_mgmt_delete',
  ],
  [
    'mgmt',
    'afa8bd80-7d8a-11c9-bef4-08002b102989',
    'inq_if_ids inq_stats is_server_listening stop_server_listening inq_princ_name',
  ],
  // MS-SCMR
  [
    'svcctl',
    '367abb81-9844-35f1-ad32-98f038001003',
    `CloseServiceHandle ControlService DeleteService LockServiceDatabase QueryServiceObjectSecurity
    SetServiceObjectSecurity QueryServiceStatus SetServiceStatus UnlockServiceDatabase NotifyBootConfigStatus
    11:ChangeServiceConfigW CreateServiceW EnumDependentServicesW EnumServicesStatusW OpenSCManagerW OpenServiceW
    QueryServiceConfigW QueryServiceLockStatusW StartServiceW GetServiceDisplayNameW GetServiceKeyNameW
    23:ChangeServiceConfigA CreateServiceA EnumDependentServicesA EnumServicesStatusA OpenSCManagerA OpenServiceA
    QueryServiceConfigA QueryServiceLockStatusA StartServiceA GetServiceDisplayNameA GetServiceKeyNameA
    35:EnumServiceGroupW ChangeServiceConfig2A ChangeServiceConfig2W QueryServiceConfig2A QueryServiceConfig2W
    QueryServiceStatusEx EnumServicesStatusExA EnumServicesStatusExW 44:CreateServiceWOW64A CreateServiceWOW64W
    47:NotifyServiceStatusChange GetNotifyResults CloseNotifyHandle ControlServiceExA ControlServiceExW
    56:QueryServiceConfigEx 60:CreateWowService 64:OpenSCManager2`,
  ],
  // MS-TSCH
  ['atsvc', '1ff70682-0a51-30e8-076d-740be8cee98b', 'NetrJobAdd NetrJobDel NetrJobEnum NetrJobGetInfo'],
  [
    'ITaskSchedulerService',
    '86d35949-83c9-4044-b424-db363231fd0c',
    `SchRpcHighestVersion SchRpcRegisterTask SchRpcRetrieveTask SchRpcCreateFolder SchRpcSetSecurity
    SchRpcGetSecurity SchRpcEnumFolders SchRpcEnumTasks SchRpcEnumInstances SchRpcGetInstanceInfo
    SchRpcStopInstance SchRpcStop SchRpcRun SchRpcDelete SchRpcRename SchRpcScheduledRuntimes
    SchRpcGetLastRunInfo SchRpcGetTaskInfo SchRpcGetNumberOfMissedRuns SchRpcEnableTask`,
  ],
  // MS-DCOM and MS-OAUT
  [
    'IObjectExporter',
    '99fcfec4-5260-101b-bbcb-00aa0021347a',
    'ResolveOxid SimplePing ComplexPing ServerAlive ResolveOxid2 ServerAlive2',
  ],
  ['IActivation', '4d9f4ab8-7d1c-11cf-861e-0020af6e7c57', 'RemoteActivation'],
  [
    'IRemoteSCMActivator',
    '000001a0-0000-0000-c000-000000000046',
    '3:RemoteGetClassObject RemoteCreateInstance',
  ],
  ['IRemUnknown', '00000131-0000-0000-c000-000000000046', '3:RemQueryInterface RemAddRef RemRelease'],
  [
    'IRemUnknown2',
    '00000143-0000-0000-c000-000000000046',
    '3:RemQueryInterface RemAddRef RemRelease RemQueryInterface2',
  ],
  [
    'IDispatch',
    '00020400-0000-0000-c000-000000000046',
    '3:GetTypeInfoCount GetTypeInfo GetIDsOfNames Invoke',
  ],
  // MS-WMI
  [
    'IWbemLevel1Login',
    'f309ad18-d86a-11d0-a075-00c04fb68820',
    '3:EstablishPosition RequestChallenge WBEMLogin NTLMLogin',
  ],
  ['IWbemLoginClientID', 'd4781cd6-e5d3-44df-ad94-930efe48a887', '3:SetClientInfo'],
  [
    'IWbemServices',
    '9556dc99-828c-11cf-a37e-00aa003240c7',
    `3:OpenNamespace CancelAsyncCall QueryObjectSink GetObject GetObjectAsync PutClass PutClassAsync DeleteClass
    DeleteClassAsync CreateClassEnum CreateClassEnumAsync PutInstance PutInstanceAsync DeleteInstance
    DeleteInstanceAsync CreateInstanceEnum CreateInstanceEnumAsync ExecQuery ExecQueryAsync ExecNotificationQuery
    ExecNotificationQueryAsync ExecMethod ExecMethodAsync`,
  ],
  ['IEnumWbemClassObject', '027947e1-d731-11ce-a357-000000000001', '3:Reset Next NextAsync Clone Skip'],
  ['IWbemFetchSmartEnum', '1c1c45ee-4395-11d2-b60b-00104b703efd', '3:GetSmartEnum'],
  ['IWbemWCOSmartEnum', '423ec01e-2e35-11d2-b604-00104b703efd', '3:Next'],
  // MS-RRP
  [
    'winreg',
    '338cd001-2244-31f1-aaaa-900038001003',
    `OpenClassesRoot OpenCurrentUser OpenLocalMachine OpenPerformanceData OpenUsers BaseRegCloseKey
    BaseRegCreateKey BaseRegDeleteKey BaseRegDeleteValue BaseRegEnumKey BaseRegEnumValue BaseRegFlushKey
    BaseRegGetKeySecurity BaseRegLoadKey 15:BaseRegOpenKey BaseRegQueryInfoKey BaseRegQueryValue BaseRegReplaceKey
    BaseRegRestoreKey BaseRegSaveKey BaseRegSetKeySecurity BaseRegSetValue BaseRegUnLoadKey 26:BaseRegGetVersion
    OpenCurrentConfig 29:BaseRegQueryMultipleValues 31:BaseRegSaveKeyEx OpenPerformanceText OpenPerformanceNlsText
    BaseRegQueryMultipleValues2 BaseRegDeleteKeyEx`,
  ],
  // MS-DRSR
  [
    'drsuapi',
    'e3514235-4b06-11d1-ab04-00c04fc2dcd2',
    `DRSBind DRSUnbind DRSReplicaSync DRSGetNCChanges DRSUpdateRefs DRSReplicaAdd DRSReplicaDel DRSReplicaModify
    DRSVerifyNames DRSGetMemberships DRSInterDomainMove DRSGetNT4ChangeLog DRSCrackNames DRSWriteSPN
    DRSRemoveDsServer DRSRemoveDsDomain DRSDomainControllerInfo DRSAddEntry DRSExecuteKCC DRSGetReplInfo
    DRSAddSidHistory DRSGetMemberships2 DRSReplicaVerifyObjects DRSGetObjectExistence DRSQuerySitesByCost
    DRSInitDemotion DRSReplicaDemotion DRSFinishDemotion DRSAddCloneDC DRSWriteNgcKey DRSReadNgcKey`,
  ],
  // MS-NRPC
  [
    'netlogon',
    '12345678-1234-abcd-ef00-01234567cffb',
    `NetrLogonUasLogon NetrLogonUasLogoff NetrLogonSamLogon NetrLogonSamLogoff NetrServerReqChallenge
    NetrServerAuthenticate NetrServerPasswordSet NetrDatabaseDeltas NetrDatabaseSync NetrAccountDeltas
    NetrAccountSync NetrGetDCName NetrLogonControl NetrGetAnyDCName NetrLogonControl2 NetrServerAuthenticate2
    NetrDatabaseSync2 NetrDatabaseRedo NetrLogonControl2Ex NetrEnumerateTrustedDomains DsrGetDcName
    NetrLogonGetCapabilities NetrLogonSetServiceBits NetrLogonGetTrustRid NetrLogonComputeServerDigest
    NetrLogonComputeClientDigest NetrServerAuthenticate3 DsrGetDcNameEx DsrGetSiteName NetrLogonGetDomainInfo
    NetrServerPasswordSet2 NetrServerPasswordGet NetrLogonSendToSam DsrAddressToSiteNamesW DsrGetDcNameEx2
    NetrLogonGetTimeServiceParentDomain NetrEnumerateTrustedDomainsEx DsrAddressToSiteNamesExW
    DsrGetDcSiteCoverageW NetrLogonSamLogonEx DsrEnumerateDomainTrusts DsrDeregisterDnsHostRecords
    NetrServerTrustPasswordsGet DsrGetForestTrustInformation NetrGetForestTrustInformation
    NetrLogonSamLogonWithFlags NetrServerGetTrustInfo`,
  ],
  // MS-SAMR
  [
    'samr',
    '12345778-1234-abcd-ef00-0123456789ac',
    `SamrConnect SamrCloseHandle SamrSetSecurityObject SamrQuerySecurityObject 5:SamrLookupDomainInSamServer
    SamrEnumerateDomainsInSamServer SamrOpenDomain SamrQueryInformationDomain SamrSetInformationDomain
    SamrCreateGroupInDomain SamrEnumerateGroupsInDomain SamrCreateUserInDomain SamrEnumerateUsersInDomain
    SamrCreateAliasInDomain SamrEnumerateAliasesInDomain SamrGetAliasMembership SamrLookupNamesInDomain
    SamrLookupIdsInDomain SamrOpenGroup SamrQueryInformationGroup SamrSetInformationGroup SamrAddMemberToGroup
    SamrDeleteGroup SamrRemoveMemberFromGroup SamrGetMembersInGroup SamrSetMemberAttributesOfGroup SamrOpenAlias
    SamrQueryInformationAlias SamrSetInformationAlias SamrDeleteAlias SamrAddMemberToAlias
    SamrRemoveMemberFromAlias SamrGetMembersInAlias SamrOpenUser SamrDeleteUser SamrQueryInformationUser
    SamrSetInformationUser SamrChangePasswordUser SamrGetGroupsForUser SamrQueryDisplayInformation
    SamrGetDisplayEnumerationIndex 44:SamrGetUserDomainPasswordInformation SamrRemoveMemberFromForeignDomain
    SamrQueryInformationDomain2 SamrQueryInformationUser2 SamrQueryDisplayInformation2
    SamrGetDisplayEnumerationIndex2 SamrCreateUser2InDomain SamrQueryDisplayInformation3
    SamrAddMultipleMembersToAlias SamrRemoveMultipleMembersFromAlias SamrOemChangePasswordUser2
    SamrUnicodeChangePasswordUser2 SamrGetDomainPasswordInformation SamrConnect2 SamrSetInformationUser2
    62:SamrConnect4 64:SamrConnect5 SamrRidToSid SamrSetDSRMPassword SamrValidatePassword`,
  ],
  // MS-LSAD and MS-LSAT
  [
    'lsarpc',
    '12345778-1234-abcd-ef00-0123456789ab',
    `LsarClose 2:LsarEnumeratePrivileges LsarQuerySecurityObject LsarSetSecurityObject 6:LsarOpenPolicy
    LsarQueryInformationPolicy LsarSetInformationPolicy 10:LsarCreateAccount LsarEnumerateAccounts
    LsarCreateTrustedDomain LsarEnumerateTrustedDomains LsarLookupNames LsarLookupSids LsarCreateSecret
    LsarOpenAccount LsarEnumeratePrivilegesAccount LsarAddPrivilegesToAccount LsarRemovePrivilegesFromAccount
    25:LsarOpenTrustedDomain LsarQueryInfoTrustedDomain LsarSetInformationTrustedDomain LsarOpenSecret
    LsarSetSecret LsarQuerySecret LsarLookupPrivilegeValue LsarLookupPrivilegeName LsarLookupPrivilegeDisplayName
    LsarDeleteObject LsarEnumerateAccountsWithUserRight LsarEnumerateAccountRights LsarAddAccountRights
    LsarRemoveAccountRights 42:LsarStorePrivateData LsarRetrievePrivateData LsarOpenPolicy2 LsarGetUserName
    LsarQueryInformationPolicy2 LsarSetInformationPolicy2 50:LsarEnumerateTrustedDomainsEx 57:LsarLookupSids2
    LsarLookupNames2 68:LsarLookupNames3 76:LsarLookupSids3 LsarLookupNames4 130:LsarOpenPolicy3`,
  ],
  // MS-SRVS and MS-WKST
  [
    'srvsvc',
    '4b324fc8-1670-01d3-1278-5a47bf6ee188',
    `8:NetrConnectionEnum NetrFileEnum NetrFileGetInfo NetrFileClose NetrSessionEnum NetrSessionDel NetrShareAdd
    NetrShareEnum NetrShareGetInfo NetrShareSetInfo NetrShareDel NetrShareDelSticky NetrShareCheck
    NetrServerGetInfo NetrServerSetInfo NetrServerDiskEnum NetrServerStatisticsGet NetrServerTransportAdd
    NetrServerTransportEnum NetrServerTransportDel NetrRemoteTOD 30:NetprPathType NetprPathCanonicalize
    NetprPathCompare NetprNameValidate NetprNameCanonicalize NetprNameCompare NetrShareEnumSticky`,
  ],
  [
    'wkssvc',
    '6bffd098-a112-3610-9833-46c3f87e345a',
    `NetrWkstaGetInfo NetrWkstaSetInfo NetrWkstaUserEnum 5:NetrWkstaTransportEnum 20:NetrGetJoinInformation
    22:NetrJoinDomain2 NetrUnjoinDomain2 NetrRenameMachineInDomain2 30:NetrEnumerateComputerNames`,
  ],
  // MS-DSSP
  ['dssetup', '3919286a-b10c-11d0-9ba8-00c04fd92ef5', 'DsRolerGetPrimaryDomainInformation'],
  // MS-RPRN and MS-PAR
  [
    'spoolss',
    '12345678-1234-abcd-ef00-0123456789ab',
    `RpcEnumPrinters RpcOpenPrinter RpcSetJob RpcGetJob RpcEnumJobs RpcAddPrinter RpcDeletePrinter RpcSetPrinter
    RpcGetPrinter RpcAddPrinterDriver RpcEnumPrinterDrivers RpcGetPrinterDriver RpcGetPrinterDriverDirectory
    17:RpcStartDocPrinter RpcStartPagePrinter RpcWritePrinter RpcEndPagePrinter RpcAbortPrinter RpcReadPrinter
    RpcEndDocPrinter 26:RpcGetPrinterData RpcSetPrinterData 29:RpcClosePrinter 34:RpcEnumForms
    53:RpcGetPrinterDriver2 56:RpcFindClosePrinterChangeNotification 58:RpcReplyOpenPrinter
    62:RpcRemoteFindFirstPrinterChangeNotification 65:RpcRemoteFindFirstPrinterChangeNotificationEx
    69:RpcOpenPrinterEx 77:RpcSetPrinterDataEx RpcGetPrinterDataEx RpcEnumPrinterDataEx RpcEnumPrinterKey
    89:RpcAddPrinterDriverEx`,
  ],
  [
    'IRemoteWinspool',
    '76f03f96-cdfd-44fc-a22c-64950a001209',
    'RpcAsyncOpenPrinter 20:RpcAsyncClosePrinter 38:RpcAsyncEnumPrinters RpcAsyncAddPrinterDriver',
  ],
  // MS-EFSR, which has one UUID for the lsarpc pipe and one for its own
  ...[
    ['efsrpc', 'c681d488-d850-11d0-8c52-00c04fd90f7e'],
    ['efsrpc2', 'df1941c5-fe89-4e79-bf10-463657acf44d'],
  ].map(([name, uuid]): [string, string, string] => [
    name,
    uuid,
    `EfsRpcOpenFileRaw EfsRpcReadFileRaw EfsRpcWriteFileRaw EfsRpcCloseRaw EfsRpcEncryptFileSrv
    EfsRpcDecryptFileSrv EfsRpcQueryUsersOnFile EfsRpcQueryRecoveryAgents EfsRpcRemoveUsersFromFile
    EfsRpcAddUsersToFile 12:EfsRpcFileKeyInfo EfsRpcDuplicateEncryptionInfoFile 15:EfsRpcAddUsersToFileEx
    EfsRpcFileKeyInfoEx 18:EfsRpcGetEncryptedFileMetadata 21:EfsRpcEncryptFileExSrv`,
  ]),
  // MS-DFSNM and MS-FSRVP
  [
    'netdfs',
    '4fc742e0-4a10-11cf-8273-00aa004ae673',
    `NetrDfsManagerGetVersion NetrDfsAdd NetrDfsRemove NetrDfsSetInfo NetrDfsGetInfo NetrDfsEnum
    12:NetrDfsAddStdRoot NetrDfsRemoveStdRoot 21:NetrDfsEnumEx`,
  ],
  [
    'FileServerVssAgent',
    'a8e0653c-2744-4389-a61d-7373df8b2292',
    `GetSupportedVersion SetContext StartShadowCopySet AddToShadowCopySet CommitShadowCopySet ExposeShadowCopySet
    RecoveryCompleteShadowCopySet AbortShadowCopySet IsPathSupported IsPathShadowCopied`,
  ],
  // MS-EVEN and MS-EVEN6
  [
    'eventlog',
    '82273fdc-e32a-18c3-3f78-827929dc23ea',
    `ElfrClearELFW ElfrBackupELFW ElfrCloseEL ElfrDeregisterEventSource ElfrNumberOfRecords ElfrOldestRecord
    ElfrChangeNotify ElfrOpenELW ElfrRegisterEventSourceW ElfrOpenBELW ElfrReadELW ElfrReportEventW ElfrClearELFA`,
  ],
  [
    'IEventService',
    'f6beaff7-1e19-4fbb-9f8f-b89e2018337c',
    '5:EvtRpcRegisterLogQuery EvtRpcClearLog EvtRpcExportLog 11:EvtRpcQueryNext 13:EvtRpcClose',
  ],
  // MS-RSP
  [
    'InitShutdown',
    '894de0c0-0d55-11d3-a322-00c04fa321a1',
    'BaseInitiateShutdown BaseAbortShutdown BaseInitiateShutdownEx',
  ],
  ['WindowsShutdown', 'd95afe70-a6d5-4259-822e-2c84da1ddb0d', 'WsdrInitiateShutdown WsdrAbortShutdown'],
  // MS-BKRP, MS-ICPR, MS-DNSP, MS-FRS1, MS-FRS2 and MS-NSPI
  ['BackupKey', '3dde7c30-165d-11d1-ab8f-00805f14db40', 'BackuprKey'],
  ['ICertPassage', '91ae6020-9e3c-11cf-8d7c-00aa00c091be', 'CertServerRequest'],
  [
    'dnsserver',
    '50abc2a4-574d-40b3-9d66-ee4fd5fba076',
    'R_DnssrvOperation R_DnssrvQuery 5:R_DnssrvOperation2',
  ],
  ['FrsRpc', 'f5cc59b4-4264-101a-8c59-08002b2f8426', 'FrsRpcSendCommPkt FrsRpcVerifyPromotionParent'],
  ['FrsTransport', '897e2e5f-93f3-4376-9c9c-fd2277495c27', 'CheckConnectivity EstablishConnection'],
  ['nspi', 'f5cc5a18-4264-101a-8c59-08002b2f8426', 'NspiBind NspiUnbind NspiUpdateStat NspiQueryRows'],
];

import { TCP } from '@shared/network/protocols';
import type { Scene } from '../../../traffic/behaviours/scene';
import { textReader } from '../../../traffic/events/readers';
import { hasFailed } from '../../../traffic/flow-table';
import { callsThat, candidatesOfDeeds, OPERATIONS, type Act, type Deed } from '../../kit/deeds';
import { behaviourDetector, type Candidate } from '../../kit/define';
import { shareActs } from './shares';

const WINRM_PORTS = [5985, 5986];
/** A probe or a refused login has fewer packets from the server. */
const SESSION_PACKETS = 10;

/** Hosts that forward their event logs use WinRM too, under a path of its own (MS-WSMV). */
function winRmActs({ traffic }: Scene): Act[] {
  const { flows, events } = traffic;
  const { http } = events;
  const kindOf = textReader(traffic, (uri) =>
    /^\/wsman\/subscription/i.test(uri) ? 'events' : /^\/(wsman|powershell)\b/i.test(uri) ? 'shell' : '',
  );
  const kinds = new Map<number, string>();
  for (let row = 0; row < http.count; row++)
    if (http.status[row] === 200 && kindOf(http.uri[row])) kinds.set(http.flow[row], kindOf(http.uri[row]));
  const acts: Act[] = [];
  for (let flow = 0; flow < flows.count; flow++) {
    if (!WINRM_PORTS.includes(flows.dport[flow]) || flows.proto[flow] !== TCP || hasFailed(flows, flow))
      continue;
    const kind = kinds.get(flow) ?? (flows.dstPackets[flow] >= SESSION_PACKETS ? 'shell' : '');
    if (kind === 'shell') acts.push({ flow, time: flows.start[flow], what: `port ${flows.dport[flow]}` });
  }
  return acts;
}

function deedsIn(scene: Scene): Deed[] {
  const shares = shareActs(scene);
  return [
    {
      acts: callsThat(scene, 'create service'),
      bits: 24,
      kind: 'remote-service',
      did: 'created a service on',
    },
    {
      acts: callsThat(scene, 'change service'),
      bits: 20,
      kind: 'remote-service',
      did: 'changed what a service runs on',
    },
    {
      acts: callsThat(scene, 'start service'),
      bits: 15,
      isCommon: true,
      kind: 'remote-service',
      did: 'started a service on',
    },
    {
      acts: callsThat(scene, 'stop service'),
      bits: 13,
      isCommon: true,
      did: 'stopped or deleted a service on',
    },
    {
      acts: callsThat(scene, 'create task'),
      bits: 24,
      kind: 'remote-task',
      did: 'created a scheduled task on',
    },
    { acts: callsThat(scene, 'run task'), bits: 16, kind: 'remote-task', did: 'ran a scheduled task on' },
    {
      acts: callsThat(scene, 'call WMI'),
      bits: 22,
      isCommon: true,
      kind: 'remote-wmi',
      did: 'remotely executed a WMI method on',
    },
    { acts: callsThat(scene, 'store in WMI'), bits: 18, isCommon: true, did: 'stored objects in WMI on' },
    {
      acts: callsThat(scene, 'call DCOM'),
      bits: 22,
      isCommon: true,
      kind: 'remote-dcom',
      did: 'remotely executed a DCOM object’s method on',
    },
    {
      acts: winRmActs(scene),
      bits: 17,
      isCommon: true,
      kind: 'remote-shell',
      did: 'opened a remote management session (WinRM) on',
    },
    { acts: callsThat(scene, 'write registry'), bits: 18, isCommon: true, did: 'wrote to the registry of' },
    {
      acts: callsThat(scene, 'add driver'),
      bits: 22,
      did: 'installed a printer driver, which runs as the system, on',
    },
    { acts: callsThat(scene, 'clear log'), bits: 24, did: 'cleared an event log of' },
    { acts: callsThat(scene, 'shut down'), bits: 12, did: 'shut down or restarted' },
    { acts: callsThat(scene, 'create account'), bits: 16, isCommon: true, did: 'created an account on' },
    { acts: callsThat(scene, 'add member'), bits: 19, did: 'added an account to a group on' },
    {
      acts: shares.programs,
      bits: 24,
      kind: 'program-on-share',
      did: 'wrote a program to an administrative share of',
    },
    { acts: shares.openedPrograms, bits: 10, did: 'opened a program on an administrative share of' },
    { acts: shares.others, bits: 10, isCommon: true, did: 'wrote a file to an administrative share of' },
    {
      acts: shares.autostarts,
      bits: 18,
      isCommon: true,
      did: 'wrote a file that starts by itself to a share of',
    },
    {
      acts: shares.pipes,
      bits: 16,
      isCommon: true,
      did: 'talked through a named pipe that is not Windows’ own with',
    },
  ];
}

function find(scene: Scene): Candidate[] {
  return candidatesOfDeeds(scene, deedsIn(scene), (actor, targets) => ({
    kind: 'remote-execution',
    severity: 'high',
    stage: 'outbound-scan',
    stake:
      'This is how an intruder executes a command or starts a process on the next host (lateral movement).',
    couldAlsoBe: 'An administrator at work, or software that installs or manages other software.',
    checkNext: [
      `Ask whether ${actor} is meant to administer ${targets}, and who was at it.`,
      `Look for new services, tasks and processes at that time in the event logs of ${targets}.`,
    ],
  }));
}

export const remoteExecutionDetector = behaviourDetector({
  id: 'remote-execution',
  title: 'Remote execution',
  description: 'A service, task or process started on another Windows host, or a program put there.',
  family: OPERATIONS,
  needs: ['addresses'],
  quotesContent: true,
  find,
});

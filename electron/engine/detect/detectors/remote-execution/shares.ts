import { maskTokens } from '../../../network/masking';
import { isAdministrativeShare, isPipeShare, isProgramName, isSystemPipe } from '../../../network/operations';
import type { Scene } from '../../../traffic/behaviours/scene';
import { eventTexts } from '../../../traffic/events/readers';
import { hasRole } from '../../../traffic/identities/roles';
import type { Act } from '../../kit/deeds';

const STARTS_BY_ITSELF =
  /\\start menu\\programs\\startup\\|\\scheduledtasks\.xml$|\\scripts\\(logon|startup)\\/i;

export type ShareActs = Record<'programs' | 'openedPrograms' | 'others' | 'autostarts' | 'pipes', Act[]>;

/** What is put on administrative shares and in places from which Windows starts it, and what goes to unknown pipes. */
export function shareActs({ traffic }: Scene): ShareActs {
  const { smb, file } = traffic.events;
  const text = eventTexts(traffic);
  const acts: ShareActs = { programs: [], openedPrograms: [], others: [], autostarts: [], pipes: [] };
  const lastPart = (path: string): string => path.slice(path.lastIndexOf('\\') + 1);

  // Content tells a program under any name, and is all that shows a write in Zeek's default logs.
  const [sent, fetched] = [new Map<string, boolean>(), new Set<string>()];
  for (let row = 0; row < file.count; row++) {
    if (text(file.protocol[row]) !== 'smb') continue;
    const key = `${file.flow[row]} ${lastPart(text(file.name[row]))}`;
    if (file.upload[row]) sent.set(key, ['program', 'script'].includes(text(file.type[row])));
    else fetched.add(key);
  }

  const seen = new Set<string>();
  for (let row = 0; row < smb.count; row++) {
    const [flow, action, share, status] = [
      smb.flow[row],
      text(smb.action[row]),
      text(smb.share[row]),
      text(smb.status[row]),
    ];
    if (!['open', 'write', 'rename'].includes(action) || (status !== '' && status !== 'SUCCESS')) continue;
    const path = text(smb.new_path[row] || smb.path[row]);
    const key = `${flow} ${lastPart(path)}`;
    const isWritten = action !== 'open' || sent.has(key);
    const isProgram = sent.get(key) === true || isProgramName(path);
    let list: Act[] | undefined;
    if (isPipeShare(share)) list = action === 'write' && !isSystemPipe(path) ? acts.pipes : undefined;
    else if (isAdministrativeShare(share)) {
      if (isWritten) list = isProgram ? acts.programs : acts.others;
      else if (isProgram && status === '' && !fetched.has(key)) list = acts.openedPrograms;
    } else if (isWritten && STARTS_BY_ITSELF.test(path) && !/\.ini$/i.test(path))
      list = hasRole(traffic, traffic.flows.src[flow], 'controller') ? undefined : acts.autostarts;
    if (!list || seen.has(key)) continue;
    seen.add(key);
    list.push({ flow, time: smb.time[row], what: `“${maskTokens(path)}”` });
  }
  return acts;
}

import type { Severity } from '@shared/findings/finding';
import { selectRows, splitRows, uniqueRows, type Rows } from '../../../base/columns/rows';
import { isAddressText } from '../../../network/domains';
import { maskUri } from '../../../network/masking';
import { kindOfMediaType } from '../../../network/media-types';
import { isOddAgent, scriptedAgent } from '../../../network/web-software';
import type { Scene } from '../../../traffic/behaviours/scene';
import { eventTexts, textReader } from '../../../traffic/events/readers';
import type { BehaviourId, FlowId } from '../../../traffic/ids';
import { textAt } from '../../../traffic/text-dictionary';
import { isOutbound } from '../../kit/channels';
import { clue, totalBits, type Clue } from '../../kit/define';
import { isBrowsing, pathOf } from '../../kit/requests';
import { isVendorLink } from '../../kit/traits';
import { endsOfFile, ftpControls } from '../../kit/transfers';

export interface Download {
  behaviour: BehaviourId;
  flows: Rows;
  what: string;
  clues: Clue[];
  stake: Severity;
}

interface Fetch {
  flow: FlowId;
  path: string;
  type: string;
  protocol: string;
  /** What it passes itself off as. */
  disguise?: string;
  engine?: string;
  /** Whether its user agent is a browser's or a product's, where that is known. */
  isOrdinaryAgent?: boolean;
  /** For FTP, the connection that asked for the file. */
  control?: BehaviourId;
}

/** Programs and scripts, and the processor names by which builds for small devices are told apart. */
const PROGRAM =
  /^[^?]*[./](?:exe|dll|scr|msi|hta|ps1|vbs|bat|jar|apk|elf|sh|arm[4-7]?|mips|mipsel|mpsl|x86|sh4|ppc)(?:\?|$)/i;
const PICTURE_OR_DOCUMENT =
  /\.(jpe?g|png|gif|bmp|ico|svg|webp|tiff?|mp[34]|avi|wav|pdf|docx?|xlsx?|rtf|css|woff2?|ttf)$/i;
/** A script is a text, but a program is not. */
const TEXT = /\.(txt|html?|js|json|xml|log|csv)$/i;
/** These run in a browser's sandbox, or are a page that its server failed to run. */
const PART_OF_PAGE = /wasm|php|server-script/;
const [OK, PARTIAL] = [200, 206];

function disguiseOf(type: string, path: string, declared: string): string | undefined {
  const ending = (PICTURE_OR_DOCUMENT.exec(path) ?? (type === 'program' ? TEXT.exec(path) : null))?.[1];
  if (ending) return `a .${ending.toLowerCase()} file`;
  const kind = kindOfMediaType(declared);
  return (kind === 'image' || kind === 'media') && !PROGRAM.test(path)
    ? `${kind === 'image' ? 'an image' : 'sound or video'}`
    : undefined;
}

function fetchesIn(scene: Scene): Fetch[] {
  const { traffic, behaviours } = scene;
  const { flows, texts, events } = traffic;
  const { http, file } = events;
  const text = eventTexts(traffic);
  const runs = textReader(traffic, (type) => type === 'program' || type === 'script');
  const isNamedSo = textReader(traffic, (uri) => PROGRAM.test(uri));
  const carried = selectRows(file.count, (row) => runs(file.type[row]));
  const inPages = new Set(
    carried.filter((row) => PART_OF_PAGE.test(text(file.mime[row]))).map((row) => file.flow[row]),
  );
  const hasEvents = new Uint8Array(flows.count);
  const fetches: Fetch[] = [];

  for (let row = 0; row < http.count; row++) {
    const flow = http.flow[row];
    hasEvents[flow] = 1;
    if (http.status[row] !== OK && http.status[row] !== PARTIAL) continue;
    const isSeen = runs(http.true_type[row]) && !inPages.has(flow);
    // The name decides where the content is packed, was not seen, or is too short to tell.
    if (
      !isSeen &&
      !(
        http.status[row] === OK &&
        isNamedSo(http.uri[row]) &&
        !/^(?:page|image|media)$/.test(text(http.true_type[row]))
      )
    )
      continue;
    const [path, type] = [pathOf(text(http.uri[row])), isSeen ? text(http.true_type[row]) : 'program'];
    if (type === 'script' && http.referrer[row] !== 0 && /\.js$/i.test(path)) continue;
    const agent = scriptedAgent(text(http.user_agent[row]));
    const disguise = isSeen ? disguiseOf(type, path, text(http.declared_type[row])) : undefined;
    const engine = agent?.kind === 'engine' ? agent.name : undefined;
    // Within a network, programs are handed out all day.
    const isStaged = disguise ?? (isAddressText(text(http.host[row])) ? engine : undefined);
    if (
      isOutbound(scene, behaviours.of[flow]) ||
      isBrowsing(scene, row) ||
      (isStaged && scene.inside[flows.src[flow]])
    )
      fetches.push({
        flow,
        path,
        type,
        protocol: 'plain HTTP',
        disguise,
        engine,
        isOrdinaryAgent: !agent && !isOddAgent(text(http.user_agent[row])),
      });
  }
  const controlOf = ftpControls(scene);
  for (const row of carried) {
    const [flow, path, type] = [file.flow[row], text(file.name[row]), text(file.type[row])];
    if (text(file.protocol[row]) !== 'ftp') continue;
    const [sender, receiver] = endsOfFile(traffic, row);
    const control = controlOf(receiver, sender);
    if (control !== undefined && isOutbound(scene, control))
      fetches.push({ flow, path, type, protocol: 'FTP', control, disguise: disguiseOf(type, path, '') });
  }
  const isProgram = new Int8Array(texts.count);
  for (let flow = 0; flow < flows.count; flow++) {
    const url = flows.url[flow];
    if (url === 0 || hasEvents[flow] || flows.reply[flow] !== OK || !isOutbound(scene, behaviours.of[flow]))
      continue;
    if ((isProgram[url] ||= PROGRAM.test(textAt(texts, url)) ? 1 : -1) > 0)
      fetches.push({ flow, path: pathOf(textAt(texts, url)), type: 'program', protocol: 'plain HTTP' });
  }
  return fetches;
}

function cluesOf(
  { traffic: { flows, texts } }: Scene,
  { flow, path, type, protocol, disguise, engine, isOrdinaryAgent }: Fetch,
): Clue[] {
  const name = textAt(texts, flows.name[flow]);
  const isBare = protocol !== 'FTP' && (name === '' || isAddressText(name));
  return [
    clue(10, () => `It fetches a ${type} over ${protocol}${path ? `: ${maskUri(path).slice(0, 120)}` : '.'}`),
    clue(
      isOrdinaryAgent && !disguise && !isBare ? -3 : 0,
      () => 'A browser or an updater fetches it openly, from a named site.',
    ),
    clue(isBare ? 6 : 0, () => 'It asks for the server by its address, not by a name.'),
    clue(disguise ? 10 : 0, () => `Its content is a ${type}, but it is served as ${disguise}.`),
    clue(engine ? 3 : 0, () => `It is fetched by ${engine}.`),
  ];
}

/** Programs and scripts by their content, or by their names where the input has no content. */
export function programs(scene: Scene): Download[] {
  const fetches = fetchesIn(scene);
  const behaviourOf = ({ control, flow }: Fetch): BehaviourId => control ?? scene.behaviours.of[flow];
  return splitRows(Uint32Array.from(fetches.keys()), 1, (at) => behaviourOf(fetches[at])).map((places) => {
    const own = Array.from(places, (at) => ({ ...fetches[at], clues: cluesOf(scene, fetches[at]) }));
    const behaviour = behaviourOf(own[0]);
    const { type, disguise, clues } = own.reduce((a, b) => (totalBits(b.clues) > totalBits(a.clues) ? b : a));
    return {
      behaviour,
      flows: uniqueRows(Uint32Array.from(own, (fetch) => fetch.flow)),
      what: `a ${type}${disguise ? ` disguised as ${disguise}` : ''}`,
      clues,
      stake: isVendorLink(scene, behaviour) ? 'low' : disguise ? 'high' : 'medium',
    };
  });
}

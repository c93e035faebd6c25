import {
  FilePlus,
  FolderOpen,
  Globe,
  ListFilter,
  LogOut,
  Radar,
  Server,
  SunMoon,
  type LucideIcon,
} from 'lucide-react';
import { capitalised, plural } from '@shared/base/units';
import { filterError } from '@shared/filter/parse';
import { quote } from '@shared/filter/write';
import { api } from '../engine/connection';
import { useVocabulary } from '../filter/vocabulary';
import { addFiles, closeCase, openFiles } from '../stores/actions';
import { useListedFindings, useSummary } from '../stores/case';
import { addClause, go, showView, type ViewId } from '../stores/selection';
import { useTheme } from '../stores/theme';
import { useEngine } from '../stores/use-engine';
import { VIEWS } from './views';

/** A line of the palette. */
export interface Destination {
  kind: 'View' | 'Host' | 'Finding' | 'Name' | 'Filter' | 'Command';
  icon: LucideIcon;
  title: string;
  about?: string;
  run: () => unknown;
}

const MOST_OF_A_KIND = 5;

const command = (title: string, icon: LucideIcon, run: () => unknown): Destination => ({
  kind: 'Command',
  title,
  icon,
  run,
});

const COMMANDS = [
  command('Open files', FolderOpen, openFiles),
  command('Add files to this case', FilePlus, addFiles),
  command('Close the case', LogOut, closeCase),
  command('Clear the filter', ListFilter, () => go({ clauses: [] })),
  command('Look for a list of indicators', Server, () => showView('hosts', 'lookup')),
  ...(['light', 'dark', 'system'] as const).map((theme) =>
    command(`${capitalised(theme)} theme`, SunMoon, () => useTheme.setState({ theme })),
  ),
];

/** Those that hold every typed word; first the ones whose title begins so. */
function narrowed(destinations: Destination[], typed: string): Destination[] {
  const words = typed.toLowerCase().split(/\s+/);
  const begins = ({ title }: Destination): number => Number(title.toLowerCase().startsWith(words[0]));
  return destinations
    .filter(({ title, about = '' }) =>
      words.every((word) => `${title} ${about}`.toLowerCase().includes(word)),
    )
    .sort((a, b) => begins(b) - begins(a));
}

/** The whole case is searched, so what is found opens without the filter, which might hide it. */
async function findInTraffic(typed: string): Promise<Destination[]> {
  const [hosts, names] = await Promise.all([
    api.hostList('', 'all', typed, { order: null, count: MOST_OF_A_KIND }),
    api.commonValues('', ['name'], typed),
  ]);
  return [
    ...hosts.rows.map(({ address, name, flows }): Destination => ({
      kind: 'Host',
      icon: Server,
      title: address,
      about: [name, plural(flows, 'flow')].filter(Boolean).join(' · '),
      run: () => go({ view: 'hosts', focus: address, clauses: [] }),
    })),
    ...(names.at(0)?.values ?? []).slice(0, MOST_OF_A_KIND).map(({ value }): Destination => ({
      kind: 'Name',
      icon: Globe,
      title: value,
      run: () => go({ view: 'flows', focus: null, clauses: [{ text: `name = ${quote(value)}` }] }),
    })),
  ];
}

/** Where typed text may lead. While `isLoading`, the hosts and names are still to come. */
export function useDestinations(typed: string): { destinations: Destination[]; isLoading: boolean } {
  const [vocabulary, listed, { provides }] = [useVocabulary(), useListedFindings(), useSummary()];
  const isSought = typed !== '' && provides.addresses;
  const { data, error } = useEngine(
    async () => ({ typed, found: isSought ? await findInTraffic(typed) : [] }),
    [typed, isSought],
  );
  const views = Object.entries(VIEWS).map(([id, { title, about, icon }]): Destination => ({
    kind: 'View',
    title,
    about,
    icon,
    run: () => showView(id as ViewId),
  }));
  const findings = listed.map(({ finding: { key, title, severity, names, peers } }): Destination => ({
    kind: 'Finding',
    icon: Radar,
    title,
    about: [capitalised(severity), ...names, ...peers].join(' · '),
    run: () => showView('findings', key),
  }));
  // Whatever else is typed may be part of a name that only a DNS or HTTP event holds.
  const text = filterError(typed, vocabulary) ? `name contains ${quote(typed)}` : typed;
  const filter: Destination = {
    kind: 'Filter',
    icon: ListFilter,
    title: text,
    about: 'Show these flows',
    run: () => addClause({ text }, 'flows'),
  };
  const isFresh = data?.typed === typed;
  return {
    destinations: [
      ...narrowed(views, typed),
      ...narrowed(COMMANDS, typed),
      ...(isFresh ? data.found : []),
      ...narrowed(findings, typed).slice(0, 2 * MOST_OF_A_KIND),
      ...(typed === '' ? [] : [filter]),
    ],
    isLoading: !isFresh && !error,
  };
}

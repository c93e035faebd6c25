import {
  BellOff,
  Binary,
  BookMarked,
  Boxes,
  CalendarDays,
  ChartSpline,
  ClipboardList,
  Database,
  FileText,
  GitFork,
  Grid3x3,
  HeartPulse,
  History,
  ListTree,
  MessagesSquare,
  NotebookPen,
  Radar,
  Rows3,
  Server,
  Shapes,
  Waypoints,
  type LucideIcon,
} from 'lucide-react';
import type { ComponentType } from 'react';
import { BaselineView } from '../baseline/baseline-view';
import { CaptureView } from '../capture/capture-view';
import { ClustersView } from '../clusters/clusters-view';
import { EvaluateView } from '../evaluate/evaluate-view';
import { FindingsView } from '../findings/findings-view';
import { FlowsView } from '../flows/flows-view';
import { GraphView } from '../graph/graph-view';
import { HostsView } from '../hosts/hosts-view';
import { InventoryView } from '../inventory/inventory-view';
import { LearnView } from '../learn/learn-view';
import { MapView } from '../map/map-view';
import { NetworkView } from '../networks/network-view';
import { NotesView } from '../notes/notes-view';
import { PatternsView } from '../patterns/patterns-view';
import { PayloadsView } from '../payloads/payloads-view';
import { ProtocolsView } from '../protocols/protocols-view';
import { ReportView } from '../report/report-view';
import { RulesView } from '../rules/rules-view';
import { SimplicityView } from '../simplicity/simplicity-view';
import { SqlView } from '../sql/sql-view';
import type { ViewId } from '../stores/selection';
import { SuppressionsView } from '../suppressions/suppressions-view';

/** Folded away until they are wanted. Views without a group are always in sight. */
export const GROUPS = ['Methods', 'Case'] as const;
export type Group = (typeof GROUPS)[number];

interface ViewEntry {
  title: string;
  /** What it answers, for the palette. */
  about: string;
  group?: Group;
  icon: LucideIcon;
  component: ComponentType;
}

export const VIEWS: Record<ViewId, ViewEntry> = {
  findings: { title: 'Findings', about: 'What deserves a look', icon: Radar, component: FindingsView },
  hosts: { title: 'Hosts', about: 'Who is here', icon: Server, component: HostsView },
  protocols: {
    title: 'Protocols',
    about: 'DNS, HTTP, TLS, logins and files',
    icon: MessagesSquare,
    component: ProtocolsView,
  },
  flows: { title: 'Flows', about: 'Every connection', icon: Rows3, component: FlowsView },
  graph: { title: 'Graph', about: 'Who talks to whom', icon: Waypoints, component: GraphView },
  map: { title: 'IP map', about: 'Blocks, owners and countries', icon: Grid3x3, component: MapView },
  clusters: { title: 'Clusters', about: 'Kinds of traffic', icon: Boxes, component: ClustersView },
  report: { title: 'Report', about: 'Export the case', icon: FileText, component: ReportView },
  simplicity: {
    title: 'Simplicity',
    about: 'Unexpected events',
    group: 'Methods',
    icon: ListTree,
    component: SimplicityView,
  },
  payloads: {
    title: 'Payloads',
    about: 'Unusual requests',
    group: 'Methods',
    icon: Binary,
    component: PayloadsView,
  },
  patterns: {
    title: 'Patterns',
    about: 'What odd flows share',
    group: 'Methods',
    icon: Shapes,
    component: PatternsView,
  },
  learn: {
    title: 'Learn',
    about: 'More like what you marked',
    group: 'Methods',
    icon: GitFork,
    component: LearnView,
  },
  evaluate: {
    title: 'Evaluate',
    about: 'Detectors against labels',
    group: 'Methods',
    icon: ChartSpline,
    component: EvaluateView,
  },
  sql: { title: 'SQL', about: 'Your own queries', group: 'Methods', icon: Database, component: SqlView },
  capture: {
    title: 'Capture',
    about: 'Files and settings',
    group: 'Case',
    icon: HeartPulse,
    component: CaptureView,
  },
  inventory: {
    title: 'Inventory',
    about: 'VPNs, tunnels, P2P',
    group: 'Case',
    icon: ClipboardList,
    component: InventoryView,
  },
  network: {
    title: 'Network',
    about: 'History and changes',
    group: 'Case',
    icon: CalendarDays,
    component: NetworkView,
  },
  baseline: {
    title: 'Baseline',
    about: 'What is new',
    group: 'Case',
    icon: History,
    component: BaselineView,
  },
  rules: {
    title: 'Rules',
    about: 'What is known already',
    group: 'Case',
    icon: BookMarked,
    component: RulesView,
  },
  suppressions: {
    title: 'Suppressed',
    about: 'What is kept out',
    group: 'Case',
    icon: BellOff,
    component: SuppressionsView,
  },
  notes: {
    title: 'Notes',
    about: 'Verdicts, notes and pins',
    group: 'Case',
    icon: NotebookPen,
    component: NotesView,
  },
};

export function viewsIn(group: Group | undefined): ViewId[] {
  return (Object.keys(VIEWS) as ViewId[]).filter((id) => VIEWS[id].group === group);
}

import type { Detector } from '../kit/detector';
import { accountsDetector } from './accounts';
import { alertDetector } from './alert';
import { arpDetector } from './arp';
import { beaconDetector } from './beacon';
import { callbackDetector } from './callback';
import { channelDetector } from './channel';
import { clusterDetector } from './cluster';
import { deadAddressDetector } from './dead-address';
import { dnsDetector } from './dns';
import { downloadDetector } from './download';
import { fanOutDetector } from './fan-out';
import { floodDetector } from './flood';
import { guessingDetector } from './guessing';
import { icmpDetector } from './icmp';
import { impostorDetector } from './impostor';
import { industrialDetector } from './industrial';
import { injectionDetector } from './injection';
import { isolationDetector } from './isolation';
import { leakDetector } from './leak';
import { listenerDetector } from './listener';
import { lofDetector } from './lof';
import { noveltyDetector } from './novelty';
import { payloadDetector } from './payload';
import { profileDetector } from './profile';
import { rareRepeatsDetector } from './rare-repeats';
import { reconnaissanceDetector } from './reconnaissance';
import { remoteExecutionDetector } from './remote-execution';
import { routineDetector } from './routine';
import { scanDetector } from './scan';
import { scriptedDetector } from './scripted';
import { secretsDetector } from './secrets';
import { serviceDetector } from './service';
import { shareDamageDetector } from './share-damage';
import { shellDetector } from './shell';
import { sightingDetector } from './sighting';
import { simplicityDetector } from './simplicity';
import { uploadDetector } from './upload';
import { webProbingDetector } from './web-probing';
import { webShellDetector } from './web-shell';
import { wormDetector } from './worm';

/** Slowest first, which is the order in which the pool starts them. */
export const DETECTORS: readonly Detector[] = [
  clusterDetector,
  lofDetector,
  payloadDetector,
  simplicityDetector,
  isolationDetector,
  profileDetector,
  rareRepeatsDetector,
  injectionDetector,
  webShellDetector,
  shellDetector,
  noveltyDetector,
  sightingDetector,
  beaconDetector,
  deadAddressDetector,
  scanDetector,
  wormDetector,
  floodDetector,
  guessingDetector,
  channelDetector,
  uploadDetector,
  downloadDetector,
  dnsDetector,
  icmpDetector,
  fanOutDetector,
  serviceDetector,
  listenerDetector,
  webProbingDetector,
  callbackDetector,
  scriptedDetector,
  leakDetector,
  accountsDetector,
  remoteExecutionDetector,
  secretsDetector,
  reconnaissanceDetector,
  shareDamageDetector,
  industrialDetector,
  impostorDetector,
  arpDetector,
  alertDetector,
  routineDetector,
];

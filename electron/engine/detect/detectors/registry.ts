import type { Detector } from '../kit/detector';
import { accountsDetector } from './accounts';
import { alertDetector } from './alert';
import { arpDetector } from './arp';
import { beaconDetector } from './beacon';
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
import { isolationDetector } from './isolation';
import { listenerDetector } from './listener';
import { lofDetector } from './lof';
import { noveltyDetector } from './novelty';
import { payloadDetector } from './payload';
import { profileDetector } from './profile';
import { reconnaissanceDetector } from './reconnaissance';
import { remoteExecutionDetector } from './remote-execution';
import { rareRepeatsDetector } from './rare-repeats';
import { routineDetector } from './routine';
import { scanDetector } from './scan';
import { secretsDetector } from './secrets';
import { serviceDetector } from './service';
import { shareDamageDetector } from './share-damage';
import { sightingDetector } from './sighting';
import { simplicityDetector } from './simplicity';
import { uploadDetector } from './upload';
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

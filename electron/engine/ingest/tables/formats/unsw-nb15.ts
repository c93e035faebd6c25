import type { TableFormat } from '../rows/format';
import { readArgusState } from './argus';

export const unswNb15: TableFormat = {
  name: 'UNSW-NB15',
  rows: 'two-way',
  telltales: ['dsport', 'sttl', 'Spkts'],
  columns: {
    start: ['Stime'],
    end: ['Ltime'],
    duration: ['dur'],
    proto: ['proto'],
    src: ['srcip'],
    sport: ['sport'],
    dst: ['dstip'],
    dport: ['dsport', 'dport'],
    state: ['state'],
    service: ['service'],
    srcPackets: ['Spkts'],
    dstPackets: ['Dpkts'],
    srcBytes: ['sbytes'],
    dstBytes: ['dbytes'],
  },
  headerless: {
    names:
      `srcip sport dstip dsport proto state dur sbytes dbytes sttl dttl sloss dloss service Sload Dload Spkts
      Dpkts swin dwin stcpb dtcpb smeansz dmeansz trans_depth res_bdy_len Sjit Djit Stime Ltime Sintpkt Dintpkt
      tcprtt synack ackdat is_sm_ips_ports ct_state_ttl ct_flw_http_mthd is_ftp_login ct_ftp_cmd ct_srv_src
      ct_srv_dst ct_dst_ltm ct_src_ltm ct_src_dport_ltm ct_dst_sport_ltm ct_dst_src_ltm attack_cat Label`.split(
        /\s+/,
      ),
    row: /^[\d.]{7,} \S+ [\d.]{7,} \S+ [a-z]\S* [A-Z]{3} (\S+ ){22}\d{10} \d{10} /,
  },
  complete: readArgusState,
};

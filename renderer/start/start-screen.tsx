import { FileUp, FlaskConical, FolderOpen, Lock } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { NetworkScreen } from '../networks/network-screen';
import { WarehouseButton } from '../networks/warehouse/warehouse-button';
import { openFiles, openFolder, openSample } from '../stores/actions';
import { Button } from '../widgets/button';
import { Logo } from '../widgets/logo';
import { NetworkList } from './network-list';
import { RecentCases } from './recent-cases';
import styles from './start.module.css';

export function StartScreen(): ReactElement {
  const [network, setNetwork] = useState<string>();
  if (network) return <NetworkScreen network={network} onLeave={() => setNetwork(undefined)} />;
  return (
    <main className={styles.screen}>
      <div className={styles.column}>
        <header className={styles.masthead}>
          <Logo size={56} />
          <div>
            <h1>Oddflow</h1>
            <p>Finds the few things in your traffic that deserve a look, and says why.</p>
          </div>
        </header>
        <section className={`${styles.card} ${styles.dropZone}`}>
          <FileUp size={32} strokeWidth={1.5} aria-hidden />
          <h2>Drop a capture or a flow log here</h2>
          <p className="soft">
            pcap and pcapng, Zeek, Suricata, nfdump, Argus, Wireshark exports or any CSV, also in archives.
            Several files make one case.
          </p>
          <div className="row">
            <Button look="primary" onClick={openFiles}>
              Open files…
            </Button>
            <Button icon={FolderOpen} onClick={openFolder}>
              Open folder…
            </Button>
            <Button icon={FlaskConical} onClick={openSample}>
              Open the sample
            </Button>
            <WarehouseButton onAdded={setNetwork} />
          </div>
          <p className="faint">The sample is a synthetic office day with a few planted incidents.</p>
        </section>
        <NetworkList onChoose={setNetwork} />
        <RecentCases />
        <p className="row faint" style={{ justifyContent: 'center' }}>
          <Lock size={13} aria-hidden />
          Your files are only read, and nothing leaves this machine.
        </p>
      </div>
    </main>
  );
}

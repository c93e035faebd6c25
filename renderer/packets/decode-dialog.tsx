import { Copy, CornerLeftUp } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { copyText } from '../stores/toasts';
import { IconButton } from '../widgets/button';
import { Dialog } from '../widgets/dialog';
import { decodingsOf } from './codings';
import styles from './packets.module.css';

export function DecodeDialog({ selected, onClose }: { selected: string; onClose: () => void }): ReactElement {
  const [text, setText] = useState(selected);
  const decodings = decodingsOf(text);
  return (
    <Dialog
      title="Decode"
      description="Base64, hex and URL encoding. Nothing is run."
      width={720}
      onClose={onClose}
    >
      <textarea
        className="mono"
        style={{ flex: 'none' }}
        aria-label="Text to decode"
        placeholder="Select text in the stream first, or paste it here"
        rows={5}
        spellCheck={false}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      {text.trim() !== '' && decodings.length === 0 && (
        <p className="faint">It is none of these. Leave only the encoded part.</p>
      )}
      {decodings.map(({ name, text: plain }) => (
        <section key={name} aria-label={name}>
          <div className="row" style={{ gap: 0 }}>
            <h3 className="eyebrow grow">{name}</h3>
            <IconButton icon={CornerLeftUp} label="Decode this in turn" onClick={() => setText(plain)} />
            <IconButton icon={Copy} label="Copy" onClick={() => copyText(plain, 'the decoded text')} />
          </div>
          <pre className={styles.decoded}>{plain}</pre>
        </section>
      ))}
    </Dialog>
  );
}

//! Reads what Terraform prints, keeping the head and tail of a stream that is too long.

use std::collections::VecDeque;

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};

const LIMIT: usize = 8_000_000;
const PLANNED_CHANGE: &[u8] = b"\"type\":\"planned_change\"}\n";
/// A provisioner's output, which is repeated in its error if it fails.
const PROGRESS: &[u8] = b"\"type\":\"provision_progress\"}\n";

#[derive(Default)]
pub struct Log {
    pub bytes: Vec<u8>,
    pub is_cut: bool,
}

impl Log {
    /// For a plan, a state or a schema.
    pub async fn read_whole(mut stream: impl AsyncRead + Unpin) -> std::io::Result<Self> {
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).await.map(|_| Self { bytes, is_cut: false })
    }

    /// Planned changes are the plan, so all of them are kept.
    pub async fn read(stream: impl AsyncRead + Unpin) -> std::io::Result<Self> {
        let (mut stream, mut log, mut line) = (BufReader::with_capacity(1 << 16, stream), Self::default(), Vec::new());
        let (mut head, mut tail) = (Vec::new(), VecDeque::new());
        while (&mut stream).take(LIMIT as u64).read_until(b'\n', &mut line).await? > 0 {
            if line.ends_with(PLANNED_CHANGE) {
                log.bytes.extend_from_slice(&line);
            } else if !line.ends_with(PROGRESS) {
                let (early, late) = line.split_at(line.len().min(LIMIT / 2 - head.len()));
                head.extend_from_slice(early);
                tail.extend(late);
                log.is_cut |= tail.drain(..tail.len().saturating_sub(LIMIT / 2)).len() > 0;
            }
            line.clear();
        }
        head.extend(if log.is_cut { "\n[… cut …]\n" } else { "" }.as_bytes());
        log.bytes.extend(head.into_iter().chain(tail));
        Ok(log)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_long_stream_keeps_its_head_its_tail_and_its_plan() {
        let filler = "filler\n".repeat(1_000_000);
        let stream = [b"first\n", filler.as_bytes(), PLANNED_CHANGE, filler.as_bytes(), b"last\n"].concat();
        let log = Log::read(&stream[..]).await.unwrap();
        assert!(log.is_cut && (LIMIT..LIMIT + 100).contains(&log.bytes.len()));
        assert!(log.bytes.starts_with(&[PLANNED_CHANGE, b"first\n"].concat()) && log.bytes.ends_with(b"last\n"));
        assert_eq!(Log::read(filler.as_bytes()).await.unwrap().bytes, filler.as_bytes());
    }
}

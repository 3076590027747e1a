//! Keeps the start and the end of a stream of any length.

use std::collections::VecDeque;

pub struct Capture {
    /// The most bytes kept of each end.
    half: usize,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    total: u64,
}

impl Capture {
    pub fn new(most_bytes: usize) -> Self {
        Self { half: most_bytes / 2, head: Vec::new(), tail: VecDeque::new(), total: 0 }
    }

    /// A text, without its middle if it is too long.
    pub fn shorten(text: &str, most_bytes: usize) -> String {
        let mut capture = Self::new(most_bytes);
        capture.push(text.as_bytes());
        capture.take()
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len() as u64;
        let (head, rest) = bytes.split_at(bytes.len().min(self.half - self.head.len()));
        self.head.extend(head);
        self.tail.extend(&rest[rest.len().saturating_sub(self.half)..]);
        self.tail.drain(..self.tail.len().saturating_sub(self.half));
    }

    /// What was kept, as text, and starts again.
    pub fn take(&mut self) -> String {
        let Self { mut head, tail, total, .. } = std::mem::replace(self, Self::new(self.half * 2));
        let dropped = total - (head.len() + tail.len()) as u64;
        if dropped > 0 {
            head.extend(format!("\n[… {dropped} bytes left out …]\n").bytes());
        }
        head.extend(tail);
        String::from_utf8_lossy(&head).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_both_ends_and_counts_the_rest() {
        let mut capture = Capture::new(6);
        ["ab", "cdefgh", "i", "jk"].iter().for_each(|piece| capture.push(piece.as_bytes()));
        assert_eq!(capture.take(), "abc\n[… 5 bytes left out …]\nijk");
        capture.push(b"ab\xffdef");
        assert_eq!(capture.take(), "ab\u{fffd}def");
    }
}

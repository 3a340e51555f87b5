//! An interpreted program's input and output, as bytes.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

pub struct Streams<R, W: Write> {
    input: BufReader<R>,
    pub output: BufWriter<W>,
}

impl<R: Read, W: Write> Streams<R, W> {
    pub fn new(input: R, output: W) -> Self {
        Self { input: BufReader::new(input), output: BufWriter::new(output) }
    }

    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        // An interactor answers only what it has been sent.
        if self.input.buffer().is_empty() {
            self.output.flush()?;
        }
        Ok(self.input.fill_buf()?.first().copied())
    }

    pub fn read(&mut self) -> io::Result<Option<u8>> {
        Ok(self.peek()?.inspect(|_| self.input.consume(1)))
    }
}

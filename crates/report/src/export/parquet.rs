//! Streams rows as Parquet, one bounded row group at a time.

use std::io::Write;
use std::sync::Arc;

use parquet::basic::{Compression, ZstdLevel};
use parquet::data_type::{ByteArray, ByteArrayType, DoubleType, Int64Type};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::parser::parse_message_type;

use super::writers::RowWriter;
use crate::cell::{Cell, Column, Type};
use crate::error::Result;

/// Roughly how much a row group may hold in memory before it is written.
const GROUP_BYTES: usize = 16 << 20;

pub struct Parquet<W: Write + Send> {
    file: SerializedFileWriter<W>,
    buffers: Vec<Buffer>,
    buffered_bytes: usize,
    group_bytes: usize,
}

/// One column of the coming row group. Only the values of the column's own type are used.
struct Buffer {
    holds: Type,
    integers: Vec<i64>,
    reals: Vec<f64>,
    texts: Vec<ByteArray>,
    /// Parquet's definition level of each entry: how many of its optional layers are present.
    definitions: Vec<i16>,
    /// For a list, 0 where an entry starts a row and 1 where it continues one.
    repetitions: Vec<i16>,
}

impl<W: Write + Send> Parquet<W> {
    pub fn new(columns: &[Column], out: W) -> Result<Self> {
        let fields: String = columns.iter().map(field).collect();
        let schema = parse_message_type(&format!("message bismar {{ {fields} }}"))?;
        // Page indexes would stay in memory until the footer is written.
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_offset_index_disabled(true);
        Ok(Parquet {
            file: SerializedFileWriter::new(out, Arc::new(schema), Arc::new(properties.build()))?,
            buffers: columns.iter().map(|&(_, holds)| Buffer::new(holds)).collect(),
            buffered_bytes: 0,
            group_bytes: GROUP_BYTES,
        })
    }

    fn write_group(&mut self) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        for buffer in &mut self.buffers {
            let column = group.next_column()?.expect("the schema has a column for each buffer");
            std::mem::replace(buffer, Buffer::new(buffer.holds)).write(column)?;
        }
        group.close()?;
        self.buffered_bytes = 0;
        Ok(())
    }
}

impl<W: Write + Send> RowWriter for Parquet<W> {
    fn row(&mut self, cells: &[Cell]) -> Result<()> {
        for (buffer, cell) in self.buffers.iter_mut().zip(cells) {
            self.buffered_bytes += buffer.push(cell);
        }
        if self.buffered_bytes >= self.group_bytes { self.write_group() } else { Ok(()) }
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        if self.buffered_bytes > 0 {
            self.write_group()?;
        }
        Ok(self.file.into_inner()?.flush()?)
    }
}

fn field((name, holds): &Column) -> String {
    match holds {
        Type::Integer => format!("optional int64 {name};"),
        Type::Real => format!("optional double {name};"),
        Type::Text => format!("optional binary {name} (STRING);"),
        Type::Integers => {
            format!("optional group {name} (LIST) {{ repeated group list {{ optional int64 element; }} }}")
        }
    }
}

impl Buffer {
    fn new(holds: Type) -> Buffer {
        let (integers, reals, texts, definitions, repetitions) = Default::default();
        Buffer { holds, integers, reals, texts, definitions, repetitions }
    }

    /// Returns about how many bytes the cell takes here.
    fn push(&mut self, cell: &Cell) -> usize {
        const ENTRY_BYTES: usize = 12;
        match cell {
            Cell::Integer(number) => self.integers.push(*number),
            Cell::Real(number) => self.reals.push(*number),
            Cell::Text(text) => self.texts.push(text.as_bytes().to_vec().into()),
            Cell::Integers(list) if !list.is_empty() => {
                self.integers.extend(list.iter().flatten().map(|&number| i64::from(number)));
                self.definitions.extend(list.iter().map(|entry| 2 + i16::from(entry.is_some())));
                self.repetitions.extend((0..list.len()).map(|index| i16::from(index > 0)));
                return list.len() * ENTRY_BYTES;
            }
            Cell::Integers(_) | Cell::Null => {}
        }
        self.definitions.push((*cell != Cell::Null).into());
        self.repetitions.push(0);
        if let Cell::Text(text) = cell {
            size_of::<ByteArray>() + ENTRY_BYTES + text.len()
        } else {
            ENTRY_BYTES
        }
    }

    fn write(self, mut column: SerializedColumnWriter) -> Result<()> {
        let definitions = Some(self.definitions.as_slice());
        let repetitions = (self.holds == Type::Integers).then_some(self.repetitions.as_slice());
        match self.holds {
            Type::Integer | Type::Integers => {
                column.typed::<Int64Type>().write_batch(&self.integers, definitions, repetitions)
            }
            Type::Real => column.typed::<DoubleType>().write_batch(&self.reals, definitions, None),
            Type::Text => column.typed::<ByteArrayType>().write_batch(&self.texts, definitions, None),
        }?;
        Ok(column.close()?)
    }
}

#[cfg(test)]
mod tests {
    use parquet::file::reader::{FileReader, SerializedFileReader};

    use super::*;

    #[test]
    fn rows_read_back_across_row_groups() {
        let columns = [("n", Type::Integer), ("x", Type::Real), ("s", Type::Text), ("l", Type::Integers)];
        let file = tempfile::tempfile().unwrap();
        let mut table = Box::new(Parquet { group_bytes: 100, ..Parquet::new(&columns, &file).unwrap() });
        table
            .row(&[1.into(), 0.5.into(), "ö".into(), Cell::Integers(vec![None, Some(-3), Some(4)])])
            .unwrap();
        table.row(&[Cell::Null, Cell::Null, Cell::Null, Cell::Null]).unwrap();
        table.row(&[3.into(), 1.5.into(), "".into(), Cell::Integers(vec![])]).unwrap();
        table.finish().unwrap();

        let reader = SerializedFileReader::new(file).unwrap();
        assert_eq!(reader.num_row_groups(), 2);
        let rows: Vec<String> = reader.into_iter().map(|row| row.unwrap().to_string()).collect();
        let expected = [
            r#"{n: 1, x: 0.5, s: "ö", l: [null, -3, 4]}"#,
            "{n: null, x: null, s: null, l: null}",
            r#"{n: 3, x: 1.5, s: "", l: []}"#,
        ];
        assert_eq!(rows, expected);
    }
}

//! Moves arrays from the versions of Arrow that other libraries use to DataFusion's, sharing their
//! buffers. The versions have the same methods but no common trait, hence the macros.

use std::ops::Deref;

use arrow::buffer::Buffer;
use bytes::Bytes;

/// The same memory as `buffer`, which is a `Buffer` of any version.
pub(crate) fn import_buffer(
    buffer: &(impl Deref<Target = [u8]> + Clone + Send + 'static),
) -> Buffer {
    struct Owner<T>(T);

    impl<T: Deref<Target = [u8]>> AsRef<[u8]> for Owner<T> {
        fn as_ref(&self) -> &[u8] {
            &self.0
        }
    }

    Bytes::from_owner(Owner(buffer.clone())).into()
}

/// The `Option<NullBuffer>` of an array.
macro_rules! import_nulls {
    ($array:expr) => {
        $array.nulls().map(|nulls| {
            let buffer = $crate::types::import::import_buffer(nulls.buffer());
            let bits = arrow::buffer::BooleanBuffer::new(buffer, nulls.offset(), nulls.len());
            arrow::buffer::NullBuffer::new(bits)
        })
    };
}

/// The `ListShape` of a list or map array.
macro_rules! import_shape {
    ($array:expr, $nulls:expr) => {
        $crate::types::nested::ListShape {
            offsets: arrow::buffer::OffsetBuffer::new($array.offsets().to_vec().into()),
            nulls: $nulls,
        }
    };
}

/// An array without children, as a `Result<ArrayRef, ArrowError>` of `$data_type`.
macro_rules! import_leaf {
    ($array:expr, $data_type:expr, $nulls:expr) => {{
        let data = $array.to_data();
        let buffers = data.buffers().iter();
        arrow::array::ArrayData::builder($data_type)
            .len(data.len())
            .offset(data.offset())
            .buffers(buffers.map($crate::types::import::import_buffer).collect())
            .nulls($nulls)
            .align_buffers(true)
            .build()
            .map(arrow::array::make_array)
    }};
}

pub(crate) use {import_leaf, import_nulls, import_shape};

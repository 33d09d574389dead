//! Indices that say what they count, so that one kind cannot be passed for another.

/// Defines an index, the list that only it can index and, if named, that list's slice.
macro_rules! typed_index {
    ($what:literal, $id:ident, $list:ident $(, $slice:ident)?) => {
        #[doc = concat!("Which ", $what, ".")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(usize);

        #[doc = concat!("One value for each ", $what, ".")]
        pub type $list<T> = typed_index_collections::TiVec<$id, T>;

        $(
            #[doc = concat!("One value for each ", $what, ", borrowed.")]
            pub type $slice<T> = typed_index_collections::TiSlice<$id, T>;
        )?

        impl From<usize> for $id {
            #[inline]
            fn from(index: usize) -> Self {
                Self(index)
            }
        }

        impl From<$id> for usize {
            #[inline]
            fn from(id: $id) -> Self {
                id.0
            }
        }
    };
}

pub(crate) use typed_index;

using System;
using System.Collections;
using System.Collections.Generic;

namespace Tickbox
{
    /// <summary>A read-only list that foreach walks without allocating.</summary>
    public sealed class Items<T> : IReadOnlyList<T>
    {
        readonly List<T> items = new List<T>(64);

        public int Count => items.Count;
        public T this[int index] => items[index];
        public List<T>.Enumerator GetEnumerator() => items.GetEnumerator();
        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        internal UIntPtr Next => (UIntPtr)items.Count;
        internal void Add(T item) => items.Add(item);
        internal void Clear() => items.Clear();
    }
}

// Addition in REAL, or in its complex numbers if COMPLEX. Follows complex-types.cl.

typedef T item;

#if COMPLEX
inline item from_parts(REAL re, REAL im) {
    item made;
    made.re = re;
    made.im = im;
    return made;
}

inline item neutral(void) { return from_parts(0, 0); }
inline item combine(item a, item b) { return from_parts(a.re + b.re, a.im + b.im); }
#else
inline item neutral(void) { return 0; }
inline item combine(item a, item b) { return a + b; }
#endif

//! Host-side arrays: the expressions that compute them and the checks that compare them.

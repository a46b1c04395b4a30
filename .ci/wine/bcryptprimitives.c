/* Random bytes, for the libraries written in Rust. */

char SystemFunction036(void *buffer, unsigned length);

__declspec(dllexport) int ProcessPrng(void *buffer, long long length)
{
    return SystemFunction036(buffer, length);
}

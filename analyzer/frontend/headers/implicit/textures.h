// Texture and surface access, through objects and through the references that CUDA 12 dropped.
#pragma once
#pragma clang system_header

#if CUDART_VERSION >= 12000
struct textureReference {
    int normalized, sRGB;
    cudaTextureFilterMode filterMode;
    cudaTextureAddressMode addressMode[3];
    cudaChannelFormatDesc channelDesc;
};
template <class T, int Type = 1, cudaTextureReadMode Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {};
template <class T, int Type = 1> struct __attribute__((device_builtin_surface_type)) surface {};
#define __CSC_BIND(name) template <class... Arguments> cudaError_t name(const Arguments &...);
__CSC_EACH(__CSC_BIND, cudaBindTexture, cudaBindTexture2D, cudaBindTextureToArray, cudaBindTextureToMipmappedArray,
           cudaUnbindTexture, cudaBindSurfaceToArray)
#endif

// A normalized read gives as many floats as the texel has channels.
template <class T> __device__ float __csc_normalized(T, char, char, char);
template <class T> __device__ auto __csc_normalized(T texel, int, char, char) -> decltype(texel.y, float2());
template <class T> __device__ auto __csc_normalized(T texel, int, int, char) -> decltype(texel.w, float4());

#define __CSC_TEXTURE(name)                                                                                            \
    template <class T, class... Place> __device__ T name(cudaTextureObject_t, Place...);                               \
    template <class T, class... Place> __device__ void name(T *, cudaTextureObject_t, Place...);                       \
    template <class T, int Type, class... Place>                                                                       \
    __device__ T name(texture<T, Type, cudaReadModeElementType>, Place...);                                            \
    template <class T, int Type, class... Place>                                                                       \
    __device__ decltype(__csc_normalized(T(), 0, 0, '\0'))                                                             \
        name(texture<T, Type, cudaReadModeNormalizedFloat>, Place...);
#define __CSC_SURFACE(name)                                                                                            \
    template <class T, class... Place> __device__ T name##read(cudaSurfaceObject_t, Place...);                         \
    template <class T, int Type, class... Place> __device__ T name##read(surface<void, Type>, Place...);               \
    template <class T, class... Place> __device__ void name##read(T *, Place...);                                      \
    template <class T, class... Place> __device__ void name##write(T, Place...);
#define __CSC_SHAPE(shape)                                                                                             \
    __CSC_TEXTURE(tex##shape) __CSC_TEXTURE(tex##shape##Lod) __CSC_TEXTURE(tex##shape##Grad) __CSC_SURFACE(surf##shape)
__CSC_EACH(__CSC_SHAPE, 1D, 2D, 3D, 1DLayered, 2DLayered, Cubemap, CubemapLayered)
__CSC_TEXTURE(tex1Dfetch)
__CSC_TEXTURE(tex2Dgather)

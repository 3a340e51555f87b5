{-# LANGUAGE ExtendedDefaultRules #-}

-- | Settles the types that an answer leaves open, in a module apart so that the answer gains no extension.
module Main (main) where

import Answer (underpar'answer)
import Call (call)

default (Integer, Double, [])

main :: IO ()
main = call (underpar'answer ())
